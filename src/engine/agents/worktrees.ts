/**
 * A worktree lasts only as long as its action. Its changes then become a branch, which costs no more than
 * they do. Each is on record before it is made, so one that a crash left behind is settled in the same way.
 */
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf } from '../../schema/errors.ts';
import { idFromName } from '../../schema/identity.ts';
import type { ActionContext } from '../actions/action.ts';
import { realPathOf } from '../definitions/scope-files.ts';
import { makePrivateFolder } from '../disk.ts';
import { runProcess } from '../processes/run-process.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { ENGINE, State } from '../store/state.ts';
import { worktreesFolderOf, type Checkout } from './checkouts.ts';

const MOST_LEFT_AS_FOLDERS = 10;
const NESTED_REPOSITORY = /^:\d+ 160000 /m;

export interface Worktree extends Checkout {
  key: string;
  title: string;
  gitFolder: string;
  base: string;
  branch: string;
  /** `making`: its files may be incomplete. `saved`: only removing it is left. `stuck`: it is the user's to sort out. */
  stage: 'making' | 'in use' | 'saved' | 'stuck';
}

export class Worktrees {
  private readonly state: State;
  private readonly root: string;
  private leftoversSettled: Promise<void> | undefined;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: Services) {
    this.state = new State(services.store, ENGINE, 'worktrees');
    this.root = worktreesFolderOf(services.home);
  }

  /** Once for each engine, before it makes any. */
  settleLeftovers(): Promise<void> {
    return (this.leftoversSettled ??= (async (): Promise<void> => {
      for (const [, worktree] of this.state.entries<Worktree>()) {
        const note = await this.settle(worktree);
        if (note) this.services.events.emit('log', `${worktree.title} was interrupted. ${note}`);
      }
    })());
  }

  async make({ cwd, automation, run, signal }: ActionContext): Promise<Worktree> {
    await this.settleLeftovers();
    const stuck = this.state
      .entries<Worktree>()
      .filter(([path, { stage }]) => stage === 'stuck' && existsSync(path));
    if (stuck.length >= MOST_LEFT_AS_FOLDERS)
      throw new RunError(
        'limit',
        `${stuck.length} worktrees whose changes could not become a branch wait in ${this.root}. Review and remove them`,
      );
    const facts = await this.git(
      cwd,
      ['rev-parse', '--show-toplevel', '--git-common-dir', 'HEAD'],
      signal,
    ).catch((error: unknown) => {
      throw new RunError(
        'no_repository',
        `"worktree" needs a git repository with a commit in ${cwd}. ${messageOf(error)}`,
      );
    });
    const [repository, gitFolder, base] = facts.split('\n') as [string, string, string];
    const name = `${run.id.split('-')[0]}-${randomUUID().slice(0, 6)}`;
    const worktree: Worktree = {
      path: join(this.root, name),
      repository: realPathOf(repository),
      key: automation.key,
      title: automation.name,
      gitFolder: resolve(realPathOf(cwd), gitFolder),
      base,
      branch: `unprompted/${idFromName(automation.id)}/${name}`,
      stage: 'making',
    };
    await this.note(worktree, 'making');
    try {
      await this.inTurn(() => {
        makePrivateFolder(this.root);
        return this.git(cwd, ['worktree', 'add', '--quiet', '--detach', worktree.path, base], signal);
      });
      await this.note(worktree, 'in use');
      return worktree;
    } catch (error) {
      await this.settle(worktree);
      throw error;
    }
  }

  /** Keeps its changes and removes it. Gives words for the user if there were any. It never rejects. */
  async settle(worktree: Worktree): Promise<string | undefined> {
    const { path, key, title, branch } = worktree;
    const { store, notices, signal, report } = this.services;
    if (worktree.stage === 'stuck' && existsSync(path)) return undefined;
    let changed = false;
    try {
      changed = worktree.stage === 'in use' && existsSync(path) && (await this.keepChanges(worktree));
    } catch (error) {
      if (signal.aborted) return undefined;
      const text = `Its changes stay in ${path}, because they could not become a branch. ${messageOf(error)}`;
      await this.note(worktree, 'stuck').catch(report);
      store.writeSoon(() => notices.post({ key, level: 'warning', title, text }));
      return text;
    }
    await this.remove(worktree).catch(report);
    return changed ? `Its changes are on the branch ${branch}` : undefined;
  }

  private async keepChanges({ path, base, branch, title }: Worktree): Promise<boolean> {
    const git = (...args: string[]): Promise<string> => this.git(path, args);
    if (!existsSync(join(path, '.git'))) throw new Error('Its link to the repository is gone');
    const status = await git('status', '--porcelain=v2', '--branch', '--untracked-files=normal');
    const dirty = /^[^#]/m.test(status);
    if (!dirty && status.includes(`# branch.oid ${base}`)) return false;
    if (dirty) {
      // Whatever held this lock has been ended.
      await rm(resolve(path, await git('rev-parse', '--git-path', 'index.lock')), { force: true });
      await git('add', '--all');
      const identity = ['-c', 'user.name=Unprompted', '-c', 'user.email=unprompted@localhost'];
      await git(
        ...identity,
        'commit',
        '--quiet',
        '--no-gpg-sign',
        '--allow-empty',
        `--message=Keep the changes of ${title}`,
      );
      if (await git('status', '--porcelain')) throw new Error('Some of them are in a submodule');
    }
    await git('branch', '--force', branch, 'HEAD');
    if (NESTED_REPOSITORY.test(await git('diff', '--raw', base, 'HEAD')))
      throw new Error('Some of them are in a repository of their own');
    return true;
  }

  private async remove(worktree: Worktree): Promise<void> {
    const { path, gitFolder } = worktree;
    await this.note(worktree, 'saved');
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
    await this.inTurn(async () => {
      // It fails where git never learned of it, or the repository is gone. Not `prune`, which would take the user's too.
      await this.git(gitFolder, ['--git-dir=.', 'worktree', 'remove', '--force', '--force', path]).catch(
        () => undefined,
      );
      this.services.signal.throwIfAborted();
      await this.services.store.write(() => this.state.delete(path));
      // It stays if something else is in it, such as a file manager's own file.
      if (this.state.entries().length === 0) await rmdir(this.root).catch(() => undefined);
    });
  }

  private note(worktree: Worktree, stage: Worktree['stage']): Promise<void> {
    worktree.stage = stage;
    return this.services.store.write(() => this.state.set(worktree.path, worktree));
  }

  /** Git can fail when it adds or removes two worktrees at once. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(work);
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  /** With no hooks: they are code that nobody approved for this. */
  private async git(cwd: string, args: string[], signal = this.services.signal): Promise<string> {
    const argv = [
      'git',
      '-c',
      `core.hooksPath=${join(this.root, 'no-hooks')}`,
      '-c',
      'core.fsmonitor=false',
      ...args,
    ];
    const { exitCode, stdout, stderr } = await runProcess(this.services, { argv, cwd, signal });
    if (exitCode !== 0) throw new RunError('git_failed', `Git says: ${stderr}`);
    return stdout.trim();
  }
}
