import type * as vscode from 'vscode';
import { MINUTE } from '../schema/units.ts';
import type { Shell } from './shell.ts';

/** The editor holds back a tree's changes until none has come for 200 ms, so a faster pace would starve it. */
const BEAT = 250;

export interface Paced extends vscode.Disposable {
  request(): void;
}

/** Does `work` soon after each request, but at most once a beat. */
export function paced(work: () => void, beat = BEAT): Paced {
  let timer: NodeJS.Timeout | undefined;
  let doneAt = -Infinity;
  const due = (): void => {
    timer = undefined;
    doneAt = performance.now();
    work();
  };
  return {
    request: () => void (timer ??= setTimeout(due, Math.max(0, doneAt + beat - performance.now()))),
    dispose: () => clearTimeout(timer),
  };
}

/** Paces `work` after each update, and after an engine comes or goes. */
export function followEngine({ context, live }: Shell, work: () => void, beat?: number): Paced {
  const pace = paced(work, beat);
  context.subscriptions.push(pace, live.onUpdate(pace.request), live.onConnection(pace.request));
  return pace;
}

/** For text that says "tomorrow". It looks each minute, since a timer set for midnight would miss a sleep. */
export function onNewDay(listener: () => void): vscode.Disposable {
  let day = new Date().getDate();
  const timer = setInterval(() => {
    const before = day;
    day = new Date().getDate();
    if (day !== before) listener();
  }, MINUTE);
  return { dispose: () => clearInterval(timer) };
}
