import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { listOf } from '../../schema/words.ts';
import type { PreviewContext } from '../actions/action.ts';
import { keptFolderOf } from '../actions/context.ts';
import { Checkouts } from '../agents/checkouts.ts';
import { isInside } from '../definitions/covered-files.ts';
import { resolvePath } from '../definitions/definition.ts';
import { holdsCredentials, plainSpelling } from './credentials.ts';
import { Refusal } from './refusal.ts';

/** What is written in these runs as code: hooks, tasks and automations. */
const NEVER_WRITTEN = /\/\.(?:git|vscode)(?:\/|$)/;

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Also for a path that does not exist yet. */
function realPathTo(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // Writing through a link that leads nowhere would make its target.
    if (isLink(path)) throw new Refusal(`${path} is a broken link`);
    return dirname(path) === path ? path : join(realPathTo(dirname(path)), basename(path));
  }
}

/** Where a model may read and write. Every answer is a real path, so no link leads out. */
export class Confinement {
  readonly cwd: string;
  readonly folders: string[];
  private readonly home: string;
  /** The parts of the home that are this run's own. */
  private readonly ownFolders: string[];

  constructor({ cwd, services, automation }: PreviewContext, folders: string[]) {
    this.cwd = realPathTo(cwd);
    this.folders = [...new Set(folders.map(realPathTo))];
    this.home = realPathTo(services.home);
    const own = [
      keptFolderOf(this.home, automation.key, 'work'),
      services.shared(Checkouts).around(this.cwd)?.path,
    ];
    this.ownFolders = own.filter((folder) => folder !== undefined && isInside(folder, this.cwd)) as string[];
  }

  /** Why a real path is out of reach, if it is. */
  objectionTo(real: string): string | undefined {
    if (!this.folders.some((folder) => isInside(folder, real)))
      return `is outside ${listOf(this.folders, 'and')}, where this run may work`;
    if (isInside(this.home, real) && !this.ownFolders.some((folder) => isInside(folder, real)))
      return "is in Unprompted's own home, which no model may reach";
    return holdsCredentials(real) ? 'may hold credentials, which no model may reach' : undefined;
  }

  readable(path: string): string {
    const asked = resolvePath(this.cwd, path);
    // Merely looking at a share would send this computer's login to its host.
    if (asked.startsWith('\\\\') && !this.folders.some((folder) => isInside(folder, asked)))
      throw new Refusal(`${path} is on another computer`);
    const real = realPathTo(asked);
    const objection = this.objectionTo(real) ?? (holdsCredentials(asked) && 'may hold credentials');
    if (objection) throw new Refusal(`${path} ${objection}`);
    return real;
  }

  writable(path: string): string {
    const real = this.readable(path);
    if ([real, resolvePath(this.cwd, path)].some((spelling) => NEVER_WRITTEN.test(plainSpelling(spelling))))
      throw new Refusal(`${path} is in .git or .vscode, where no model may write`);
    return real;
  }

  /** For a move or a deletion, which through a link would take away its target. */
  removable(path: string): string {
    const real = this.writable(path);
    if (isLink(resolvePath(this.cwd, path))) throw new Refusal(`${path} is a link, and links are left alone`);
    if (this.folders.some((folder) => isInside(real, folder)))
      throw new Refusal(`${path} is a folder that this run works in`);
    return real;
  }

  /** As a model should write it. */
  show(real: string): string {
    return isInside(this.cwd, real) ? relative(this.cwd, real).replaceAll('\\', '/') || '.' : real;
  }
}
