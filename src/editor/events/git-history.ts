import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { EditorEvent } from '../../schema/rpc/window.ts';
import { MB, MINUTE } from '../../schema/units.ts';

/** How many moves of HEAD are searched for commits, between two looks. */
const MOST_MOVES = 50;
const MAKES_A_COMMIT = /^(?:commit|cherry-pick|revert)\b/;

/** Asks git itself: the editor's API can't tell a commit from a pull, and compares from the merge base. */
export class GitHistory {
  constructor(
    private readonly program: string,
    private readonly root: string,
  ) {}

  async gitFolder(): Promise<string> {
    return (await this.git('rev-parse', '--absolute-git-dir')).trim();
  }

  /** Undefined before the first commit. */
  head(): Promise<string | undefined> {
    return this.git('rev-parse', '--verify', '--quiet', 'HEAD').then(
      (printed) => printed.trim(),
      () => undefined,
    );
  }

  /** Each commit made here since `from`, oldest first, and then the move as a whole. */
  async eventsBetween(from: string | undefined, to: string): Promise<EditorEvent[]> {
    const log = await this.git('reflog', '--no-show-signature', `-${MOST_MOVES}`, '--format=%H %gs', 'HEAD');
    const moves = [...log.matchAll(/^(\w+) (.*)$/gm)].map(([, head, why]) => ({ head: head!, why: why! }));
    const newest = moves.findIndex(({ head }) => head === to);
    const events: EditorEvent[] = [];
    for (let index = newest; moves[index] && moves[index]!.head !== from; index++) {
      const { head, why } = moves[index]!;
      if (MAKES_A_COMMIT.test(why)) {
        events.unshift({ event: 'git_commit', ...(await this.change(moves[index + 1]?.head ?? from, head)) });
      }
    }
    return [...events, { event: 'git_head_changed', ...(await this.change(from, to)) }];
  }

  private async change(from: string | undefined, to: string): Promise<Omit<EditorEvent, 'event'>> {
    const command = from
      ? ['diff-tree', '-r', '-z', '--name-only', from]
      : ['ls-tree', '-r', '-z', '--name-only'];
    const names = (await this.git(...command, to)).split('\0').filter(Boolean);
    return { old_head: from, new_head: to, changed_paths: names.map((name) => join(this.root, name)) };
  }

  private async git(...args: string[]): Promise<string> {
    const options = { cwd: this.root, maxBuffer: 64 * MB, timeout: MINUTE, windowsHide: true };
    return (await promisify(execFile)(this.program, args, options)).stdout;
  }
}
