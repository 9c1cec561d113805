import { dirname } from 'node:path';
import { loneName, lookUp, parseTemplate, printValue, render } from '../../schema/template.ts';
import type { PreviewContext } from '../actions/action.ts';
import { defaultCwdOf } from '../actions/context.ts';
import { Checkouts } from '../agents/checkouts.ts';

export interface NamedPath {
  path: string;
  /** The folders that it must not leave. */
  within: string[];
}

/**
 * The paths in `attach` or `folders`. One that is written out may be anywhere. A value may come from outside,
 * so it can only choose within the folder written before it, or where the automation works.
 */
export function namedPaths(
  templates: string[],
  { values, cwd, automation, services }: PreviewContext,
  resolve: (path: string) => string,
): NamedPath[] {
  const locate = (path: string): string => services.shared(Checkouts).redirect(resolve(path), cwd);
  return templates.flatMap((template) => {
    const [first, ...rest] = parseTemplate(template);
    const start = first && 'text' in first ? first.text : '';
    if (start && rest.length === 0) return { path: locate(start), within: [locate(start)] };
    const within = /[/\\]/.test(start)
      ? [locate(dirname(`${start}name`))]
      : [cwd, locate(defaultCwdOf(automation, services.home))];
    const name = loneName(template);
    const paths =
      name === undefined ? [render(template, values)] : [lookUp(values, name)].flat().map(printValue);
    return paths.filter(Boolean).map((path) => ({ path: locate(path), within }));
  });
}
