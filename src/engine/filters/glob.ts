import picomatch from 'picomatch';

/** As in `report (1).pdf`. Those of `@(a)` and `(a|b)` keep their meaning. */
const PLAIN_BRACKETS = /(?<![\\@?!+*])\(([^()|\\]*)\)/g;

export interface Globs {
  wanted: string[];
  /** Those that start with `!`, without it. */
  unwanted: string[];
}

export function splitGlobs(globs: string[]): Globs {
  const isNegated = (glob: string): boolean => /^!(?!\()/.test(glob);
  return {
    wanted: globs.filter((glob) => !isNegated(glob)),
    unwanted: globs.filter(isNegated).map((glob) => glob.slice(1)),
  };
}

/** Tests a path with `/` between its parts. Letter case is ignored, and so is macOS's way to write accents. */
export function compileGlobs(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const fits = picomatch(
    globs.map((glob) => glob.normalize().replaceAll(PLAIN_BRACKETS, '\\($1\\)')),
    { dot: true, nocase: true, windows: false },
  );
  return (path) => fits(path.normalize());
}
