import * as vscode from 'vscode';
import type { Update } from '../schema/rpc/engine.ts';
import type { Run } from '../schema/run.ts';
import { wallClock } from '../schema/zoned-time.ts';
import type { Live } from './live.ts';
import { oneLine } from './text.ts';
import { gistOf, outcomeOf } from './wording.ts';

/** A run is sent again when it is read or notified, which is no news here. */
const RUNS_REMEMBERED = 2000;

/** The output channel: a line as each run starts and ends, and what the engine logs. */
export class Output implements vscode.Disposable {
  private readonly channel = vscode.window.createOutputChannel('Unprompted', 'log');
  private readonly told = new Map<string, string>();
  private readonly openedAt = new Date().toISOString();
  private problems: string[] = [];
  private readonly listening: vscode.Disposable;

  constructor(private readonly live: Live) {
    this.listening = live.onUpdate((update) => this.write(...this.linesOf(update)));
  }

  write(...lines: string[]): void {
    if (lines.length === 0) return;
    const now = new Date();
    const stamp = `${wallClock(now.getTime(), undefined).date} ${now.toTimeString().slice(0, 8)}`;
    this.channel.appendLine(lines.map((line) => `${stamp} ${oneLine(line, 2000)}`).join('\n'));
  }

  show(): void {
    this.channel.show();
  }

  dispose(): void {
    this.listening.dispose();
    this.channel.dispose();
  }

  private linesOf({ runs, log, status }: Update): string[] {
    const problems = status.problems.filter((problem) => !this.problems.includes(problem));
    this.problems = status.problems;
    const news = runs
      .filter((run) => this.isNews(run))
      .map((run) => [this.live.nameOf(run), outcomeOf(run), gistOf(run)].filter(Boolean).join(' · '));
    return [...problems, ...news, ...log];
  }

  private isNews({ id, status, attempt, count, detail, finished_at: end }: Run): boolean {
    const stage = `${status} ${attempt} ${count}`;
    const isPassing = status === 'queued' && detail === null;
    if (isPassing || this.told.get(id) === stage || (end !== null && end < this.openedAt)) return false;
    this.told.set(id, stage);
    if (this.told.size > RUNS_REMEMBERED) this.told.delete(this.told.keys().next().value!);
    return true;
  }
}
