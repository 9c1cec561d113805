import { mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Checkouts } from '../agents/checkouts.ts';
import { Worktrees } from '../agents/worktrees.ts';
import { realPathOf } from '../definitions/scope-files.ts';
import type { ActionContext, Outcome } from './action.ts';

/** Runs `work` in a fresh git worktree of `context.cwd`, and gives it the matching folder there. */
export async function inWorktree(
  context: ActionContext,
  work: (cwd: string) => Promise<Outcome>,
): Promise<Outcome> {
  const worktrees = context.services.shared(Worktrees);
  const { live } = context.services.shared(Checkouts);
  const worktree = await worktrees.make(context);
  live.add(worktree);
  try {
    const cwd = join(worktree.path, relative(worktree.repository, realPathOf(context.cwd)));
    await mkdir(cwd, { recursive: true });
    return await work(cwd);
  } finally {
    live.delete(worktree);
    const text = await worktrees.settle(worktree);
    if (text) context.log({ type: 'note', text });
  }
}
