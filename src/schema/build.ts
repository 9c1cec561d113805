export interface Build {
  version: string;
  /** Changes with the code that checks definitions. */
  schemaFingerprint: string;
}

/** Put in by the bundler; absent when the source runs unbundled, as in tests. */
declare const BUILD: Build | undefined;

export const bundled: boolean = typeof BUILD !== 'undefined';
export const build: Build =
  typeof BUILD === 'undefined' ? { version: '0.0.0', schemaFingerprint: 'unbundled' } : BUILD;
