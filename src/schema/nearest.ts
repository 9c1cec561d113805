import { distance } from 'fastest-levenshtein';

/** The same for `only_when`, `Only-When` and `onlyWhen`. */
export const fold = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[-_\s]/g, '');

/** The name that was most likely meant, if any is near enough. */
export function nearest(given: string, names: Iterable<string>): string | undefined {
  const typed = fold(given.slice(0, 200));
  let best: string | undefined;
  let least = Math.max(typed.length > 3 ? 2 : 1, Math.floor(typed.length / 4)) + 1;
  for (const name of names) {
    const known = fold(name);
    const overlaps =
      Math.min(known.length, typed.length) > 3 && (known.startsWith(typed) || typed.startsWith(known));
    const apart = Math.min(distance(typed, known), overlaps ? 2.5 : Infinity);
    if (apart < least) [best, least] = [name, apart];
  }
  return best;
}

/** A sentence to add to an error, or `otherwise`. */
export function suggestion(given: string, names: Iterable<string>, otherwise = ''): string {
  const name = nearest(given, names);
  return name === undefined ? otherwise : `. Did you mean "${name}"?`;
}
