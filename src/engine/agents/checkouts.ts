import { join, relative } from 'node:path';
import { isInside } from '../definitions/covered-files.ts';
import { realPathOf } from '../definitions/scope-files.ts';

/** A git worktree that a run works in. Both paths are real. */
export interface Checkout {
  path: string;
  /** The top of the user's own checkout. */
  repository: string;
}

export const worktreesFolderOf = (home: string): string => join(realPathOf(home), 'worktrees');

/** The worktrees that are in use. */
export class Checkouts {
  readonly live = new Set<Checkout>();

  around(cwd: string): Checkout | undefined {
    return [...this.live].find(({ path }) => isInside(path, cwd));
  }

  /** For a run in a worktree, a path in the user's checkout stands for its copy. */
  redirect(path: string, cwd: string): string {
    const checkout = this.around(cwd);
    const real = checkout ? realPathOf(path) : path;
    if (!checkout || isInside(checkout.path, real) || !isInside(checkout.repository, real)) return path;
    return join(checkout.path, relative(checkout.repository, real));
  }
}
