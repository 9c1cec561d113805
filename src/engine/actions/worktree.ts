import type { ActionContext, Outcome } from './action.ts';

/** Runs `work` in a fresh git worktree of `context.cwd`, and gives it the matching folder there. */
export function inWorktree(
  _context: ActionContext,
  _work: (cwd: string) => Promise<Outcome>,
): Promise<Outcome> {
  return Promise.reject(new Error('Worktrees are not built yet'));
}
