import { compileGlobs, splitGlobs } from '../../filters/glob.ts';

/** What a watch takes in. Paths in it are relative to the folder, with `/` between their parts. */
export interface Shape {
  recursive: boolean;
  include?: string[];
  exclude?: string[];
  /** Folders that others watch, and the home. */
  others: string[];
}

const TOOL_FOLDER = /(?:^|\/)(?:\.git|\.hg|\.svn|node_modules|[^/]*\.download)(?:\/|$)/;
export const DOWNLOAD_ENDINGS = [
  'part',
  'crdownload',
  'partial',
  'download',
  'opdownload',
  'aria2',
  'filepart',
];
const TEMPORARY_NAMES = [
  `.*\\.(?:${DOWNLOAD_ENDINGS.join('|')}|tmp|temp|sw[a-px]|crswap|vsctmp|!ut)`,
  '.*(?:~|___jb_(?:tmp|old)___)',
  '(?:~\\$|\\.~lock\\.|\\.#|\\._|\\.goutputstream-|\\.(?:com\\.google|org\\.chromium)\\.|\\.syncthing\\.).*',
  '#.*#|4913|\\.DS_Store|Thumbs\\.db|desktop\\.ini',
];
const TEMPORARY_FILE = new RegExp(`(?:^|/)(?:${TEMPORARY_NAMES.join('|').replaceAll('.*', '[^/]*')})$`, 'i');

/** A pattern without a slash matches a name at any depth, as in .gitignore. */
function matcherOfAny(patterns: string[]): (path: string) => boolean {
  const anchored = patterns.map((given) => {
    const pattern = given.replaceAll('\\', '/').replace(/\/$/, '');
    return pattern.includes('/') ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
  });
  return compileGlobs([...anchored, ...anchored.map((pattern) => `${pattern}/**`)]);
}

/** A pattern that starts with `!` makes an exception to the others. */
function matcherOf(patterns: string[], withNoOthers: boolean): (path: string) => boolean {
  const { wanted, unwanted } = splitGlobs(patterns);
  const [isWanted, isUnwanted] = [matcherOfAny(wanted), matcherOfAny(unwanted)];
  return (path) => (wanted.length === 0 ? withNoOthers : isWanted(path)) && !isUnwanted(path);
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** Whether one of `folders` holds the path, at any depth. */
export function isBelowAny(folders: Set<string>, path: string): boolean {
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
    if (folders.has(path.slice(0, end))) return true;
  return path !== '' && folders.has('');
}

export class Coverage {
  private readonly included: (path: string) => boolean;
  private readonly excluded: (path: string) => boolean;
  /** What is left out by default comes back when an `include` pattern names it. */
  private readonly wantedFolders: string[];
  private readonly wantedFile: (path: string) => boolean;

  constructor(readonly shape: Shape) {
    const { include = [], exclude = [] } = shape;
    const overriding = splitGlobs(include).wanted.filter(
      (pattern) => TOOL_FOLDER.test(pattern) || TEMPORARY_FILE.test(pattern),
    );
    this.included = matcherOf(include, true);
    this.excluded = matcherOf(exclude, false);
    this.wantedFolders = overriding.flatMap(
      (pattern) => TOOL_FOLDER.exec(pattern)?.[0].replaceAll('/', '') ?? [],
    );
    this.wantedFile = matcherOfAny(overriding);
  }

  /** True only where it holds for a file and a folder alike. */
  private rulesOut(path: string): boolean {
    const tool = TOOL_FOLDER.exec(path)?.[0].replaceAll('/', '');
    if (tool !== undefined && !this.wantedFolders.includes(tool) && !this.wantedFile(path)) return true;
    return this.excluded(path) || this.shape.others.some((folder) => isWithin(folder, path));
  }

  entersFolder(path: string): boolean {
    return this.shape.recursive && !this.rulesOut(path);
  }

  takesFile(path: string): boolean {
    if (!this.shape.recursive && path.includes('/')) return false;
    return (
      this.included(path) && !this.rulesOut(path) && (!TEMPORARY_FILE.test(path) || this.wantedFile(path))
    );
  }
}
