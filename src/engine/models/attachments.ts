import { existsSync } from 'node:fs';
import { messageOf } from '../../schema/errors.ts';
import type { ContentPart } from '../../schema/model.ts';
import type { PreviewContext } from '../actions/action.ts';
import { baseFolderOf, resolvePath } from '../definitions/definition.ts';
import { RunError } from '../run-error.ts';
import { Confinement } from '../tools/confinement.ts';
import { readContent } from '../tools/content.ts';
import { namedPaths, type NamedPath } from '../tools/named-paths.ts';
import { asData } from './outside.ts';

const MOST_ATTACHMENTS = 50;

/** A relative path is looked for where the action runs, and then where the file's paths start. */
export function attachedPaths(templates: string[] = [], context: PreviewContext): NamedPath[] {
  return namedPaths(templates, context, (path) => {
    const nearby = resolvePath(context.cwd, path);
    return existsSync(nearby) ? nearby : resolvePath(baseFolderOf(context.automation.scope), path);
  });
}

export async function readAttachments(
  templates: string[] | undefined,
  context: PreviewContext,
): Promise<ContentPart[]> {
  const paths = attachedPaths(templates, context);
  if (paths.length > MOST_ATTACHMENTS)
    throw new RunError(
      'limit',
      `${paths.length} files can't be attached to one prompt; the most is ${MOST_ATTACHMENTS}`,
    );
  const parts: ContentPart[] = [];
  for (const { path, within } of paths) {
    try {
      const content = await readContent(new Confinement(context, within).readable(path));
      if (content.type === 'text') parts.push({ type: 'text', text: asData(path, content.text) });
      else parts.push({ type: 'text', text: asData('attached image', path) }, content);
    } catch (error) {
      throw new RunError('invalid_input', `A file can't be attached. ${messageOf(error)}`);
    }
  }
  return parts;
}
