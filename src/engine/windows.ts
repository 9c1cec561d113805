import { randomUUID } from 'node:crypto';
import { messageOf } from '../schema/errors.ts';
import type { Presence, WindowApi } from '../schema/rpc/window.ts';
import { MINUTE, SECOND } from '../schema/units.ts';
import type { Need } from './actions/action.ts';
import type { Services } from './services.ts';

/** How long a run waits for a window before it fails as `no_window`. */
export const WINDOW_PATIENCE = 10 * MINUTE;
const PING_DEADLINE = 2 * SECOND;
const CALL_DEADLINE = 10 * SECOND;

export interface Window {
  /** Its `folders` are real paths. */
  presence: Presence;
  api: WindowApi;
}

/** The editor windows that are connected. A remote one can hang for hours, so no call is left unbounded. */
export class Windows {
  private readonly connected = new Set<Window>();
  private readonly listeners = new Map<string, (text: string) => void>();

  constructor(private readonly services: Services) {}

  /** The focused one first. */
  get all(): Window[] {
    return [...this.connected].toSorted(
      (a, b) => Number(b.presence.focused ?? 0) - Number(a.presence.focused ?? 0),
    );
  }

  /** Also for a window whose presence changed. */
  add(window: Window): void {
    this.connected.add(window);
    this.services.events.emit('windowsChanged');
  }

  remove(window: Window): void {
    if (this.connected.delete(window)) this.services.events.emit('windowsChanged');
  }

  /** The first window that suits and answers. */
  async find(suits: (presence: Presence) => boolean = () => true): Promise<Window | undefined> {
    for (const window of this.all.filter(({ presence }) => suits(presence))) {
      if (
        await this.promptly(window.api.ping(), PING_DEADLINE).then(
          () => true,
          () => false,
        )
      )
        return window;
    }
    return undefined;
  }

  /** For `run.waitFor`. `what` ends the sentence "Needs an editor window …". */
  need(what: string, suits?: (presence: Presence) => boolean): Need<Window> {
    return {
      reason: 'no_window',
      detail: `Needs an editor window ${what}`,
      patience: WINDOW_PATIENCE,
      find: () => this.find(suits),
    };
  }

  /** Puts a deadline on a call that should answer at once. */
  promptly<Result>(call: Promise<Result>, deadline = CALL_DEADLINE): Promise<Result> {
    return new Promise((resolve, reject) => {
      const cancel = this.services.clock.after(deadline, () =>
        reject(new Error('The editor window does not answer')),
      );
      call.then(resolve, reject).finally(cancel);
    });
  }

  /** A call that lasts until it ends or `signal` cancels it. The window's `progress` goes to `onText`. */
  call<Result>(
    window: Window,
    start: (callId: string) => Promise<Result>,
    signal: AbortSignal,
    onText: (text: string) => void = () => undefined,
  ): Promise<Result> {
    const callId = randomUUID();
    return new Promise<Result>((resolve, reject) => {
      signal.throwIfAborted();
      const cancel = (): void => {
        this.promptly(window.api.cancel(callId), PING_DEADLINE)
          .catch((error: unknown) =>
            this.services.report(`A call could not be cancelled: ${messageOf(error)}`),
          )
          .finally(() => reject(signal.reason));
      };
      signal.addEventListener('abort', cancel, { once: true });
      this.listeners.set(callId, onText);
      start(callId)
        .finally(() => {
          signal.removeEventListener('abort', cancel);
          signal.throwIfAborted();
        })
        .then(resolve, reject);
    }).finally(() => this.listeners.delete(callId));
  }

  progress(callId: string, text: string): void {
    this.listeners.get(callId)?.(text);
  }
}
