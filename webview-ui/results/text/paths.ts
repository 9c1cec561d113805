/** Paths come from the engine's system, which need not be the page's. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** The deepest folder that holds all these files, with its last separator. */
export function sharedFolder([first = '', ...others]: string[]): string {
  const parts = first.split(/(?<=[\\/])/).slice(0, -1);
  while (others.some((path) => !path.startsWith(parts.join('')))) parts.pop();
  return parts.join('');
}
