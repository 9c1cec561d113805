/** The scope of the home. Any other scope is a workspace folder's real path. */
export const HOME_SCOPE = 'home';

/** What names one definition among all scopes. It is also accepted wherever a user gives an id. */
export function keyOf(scope: string, id: string): string {
  return `${scope}:${id}`;
}

/** Ids hold no colon, so the last one ends the scope, even after a Windows drive letter. */
export function splitKey(key: string): { scope: string; id: string } {
  const colon = key.lastIndexOf(':');
  return { scope: key.slice(0, colon), id: key.slice(colon + 1) };
}

/** The key that a name in a file refers to: within the file's scope, unless written `home:ID`. */
export function resolveName(scope: string, name: string): string {
  return name.startsWith(`${HOME_SCOPE}:`) ? name : keyOf(scope, name);
}

/** A file name for a new definition. */
export function idFromName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['automation'];
  return words.join('-').slice(0, 60).replace(/-$/, '');
}

/** `NAME`, or `AGENT/NAME` for an agent's own. */
export const SECRET_NAME = /^(?:[^/\s][^/]*\/)?[\w-]+$/;
