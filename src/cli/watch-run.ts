import type { Command } from 'commander';
import type { Reached } from '../link/reach.ts';
import { codeOf } from '../schema/errors.ts';
import { offline } from '../schema/rpc/calls.ts';
import type { EngineApi } from '../schema/rpc/engine.ts';
import { isOver, type Entry, type Run } from '../schema/run.ts';
import { SECOND } from '../schema/units.ts';
import { EntryPrinter, showProgress } from './entry-printer.ts';
import { globalsOf } from './options.ts';
import { answer, printNote } from './output.ts';
import { durationOf, STATUS_COLOURS } from './run-words.ts';
import { untilAnEngineRuns, withEngine } from './session.ts';

/** How long a process that stands by is given to take the engine over. */
const TAKEOVER = 5 * SECOND;

/** Shows one run until it ends, on whichever engine has it. */
class Watcher {
  runId: string | undefined;
  private readonly json: boolean | undefined;
  private readonly printer = new EntryPrinter();
  private readonly progress: ReturnType<typeof showProgress> | undefined;
  /** Entries can arrive in the same packet as the reply that they follow. */
  private early: Entry[] | undefined;
  private shownUntil = 0;
  private api: EngineApi | undefined;
  private isStopping = false;

  constructor(private readonly command: Command) {
    this.json = globalsOf(command).json;
    this.progress = this.json ? undefined : showProgress(this.printer);
  }

  readonly client = {
    entries: (_runId: string, entries: Entry[]): void =>
      this.early ? void this.early.push(...entries) : this.show(entries),
  };

  async watch(api: EngineApi, runId: string): Promise<void> {
    if (!this.runId) for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => this.stop());
    this.runId = runId;
    this.api = api;
    if (this.isStopping) this.stop();
    if (!this.json) {
      const early: Entry[] = (this.early = []);
      const { entries } = await api.follow(runId);
      this.early = undefined;
      this.show([...entries.filter(({ at }) => at > this.shownUntil), ...early]);
    }
    const run = await api.waitFor(runId);
    await this.conclude(run);
    // In a terminal a person has now seen it. After a script's run, it stays in the inbox.
    if (run.unread && process.stderr.isTTY) await api.markRead([run.id]).catch(() => undefined);
  }

  /** After the engine has gone. A brief one settles a run that was cut off, but starts none that waits. */
  async resume(api: EngineApi, { engine }: Reached): Promise<void> {
    const { run } = await api.getRun(this.runId!);
    if (engine.owner !== 'brief' || isOver(run) || this.isStopping) return this.watch(api, run.id);
    throw offline(`The engine stopped. Run ${run.id} waits for the editor, or "unprompted serve"`);
  }

  close(): void {
    this.progress?.stop();
  }

  private stop(): void {
    this.isStopping = true;
    this.api!.stop(this.runId).catch(() => undefined);
  }

  private show(entries: Entry[]): void {
    this.progress?.clear();
    for (const entry of entries) this.printer.add(entry);
    this.shownUntil = entries.at(-1)?.at ?? this.shownUntil;
  }

  private async conclude(run: Run): Promise<void> {
    this.close();
    if (run.status === 'failed' || run.status === 'stopped') process.exitCode = 1;
    if (this.json) return answer(this.command, run, () => []);
    this.printer.end(run);
    const took = durationOf(run) && ` in ${durationOf(run)}`;
    printNote(
      `${run.automation} ${run.status}${took}${run.status === 'ran' ? '' : `: ${run.error ?? run.detail}`}`,
      STATUS_COLOURS[run.status],
    );
  }
}

/**
 * Starts a run and says so, or with `wait` follows it to its end. With no engine running it always
 * waits, since this process is what executes it.
 */
export async function startRun(
  command: Command,
  wait: boolean | undefined,
  start: (api: EngineApi) => Promise<Run>,
): Promise<void> {
  const watcher = new Watcher(command);
  async function begin(api: EngineApi, { engine }: Reached): Promise<void> {
    const run = await start(api);
    if (wait || engine.owner === 'brief') return watcher.watch(api, run.id);
    watcher.close();
    return answer(command, run, () => `Run ${run.id} is ${run.status}`);
  }
  try {
    for (let hasSuccessor = true; ;) {
      try {
        const work = watcher.runId ? watcher.resume.bind(watcher) : begin;
        return await withEngine(command, work, { client: watcher.client });
      } catch (error) {
        if (codeOf(error) !== 'offline' || !watcher.runId || !hasSuccessor) throw error;
      }
      hasSuccessor = await untilAnEngineRuns(TAKEOVER);
    }
  } finally {
    watcher.close();
  }
}
