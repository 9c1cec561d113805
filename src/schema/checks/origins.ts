/** Who decides what a value holds. */
import type { Automation } from '../files/automation.ts';
import { HOME_SCOPE } from '../identity.ts';
import { isOutsideText } from '../outside-text.ts';
import { namesIn } from '../template.ts';

/** In rising order of danger. Strangers can name a file in a watched folder, but not choose where it lies. */
export const OWN = 0;
export const FILE_NAME = 1;
export const OUTSIDE = 2;
export type Origin = typeof OWN | typeof FILE_NAME | typeof OUTSIDE;

/** By name; a name covers its fields, and `''` covers every name that is not listed. */
export type Origins = Map<string, Origin>;

export const worst = (origins: Origin[]): Origin => origins.reduce((a, b) => (a > b ? a : b), OWN);

export function originOfName(name: string, origins: Origins): Origin {
  if (!isOutsideText(name) || name.startsWith('secrets.')) return OWN;
  const fields = name.split('.');
  const listed = origins.get(fields.slice(0, 2).join('.')) ?? origins.get(fields[0]!);
  if (listed !== undefined) return listed;
  const members = [...origins].filter(([known]) => known.startsWith(`${name}.`));
  return worst([origins.get('') ?? OWN, ...members.map(([, origin]) => origin)]);
}

export function originOf(settings: unknown, origins: Origins): Origin {
  return worst(namesIn(settings).map((name) => originOfName(name, origins)));
}

/**
 * Another run's result or failure counts as outside text, since that run may have been given some. The files
 * of a workspace don't: the user has trusted it.
 */
export function originOfEvent({ when }: Automation, scope: string): Origin {
  if (when.webhook ?? when.feed ?? when.page ?? when.stream ?? when.after ?? when.run_failed) return OUTSIDE;
  if (!when.folder) return OWN;
  const leavesWorkspace = /^(?:[~/\\]|[a-z]:)|(?:^|[/\\])\.\.(?:$|[/\\])/i.test(when.folder.path);
  return scope === HOME_SCOPE || leavesWorkspace ? FILE_NAME : OWN;
}
