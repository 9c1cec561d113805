import { SECOND } from '../../schema/units.ts';
import type { Cancel } from '../clock.ts';
import type { Services } from '../services.ts';

const QUIET_AFTER = 20 * SECOND;

/** Whether the user is chatting. A local model serves one request at a time, and the user's comes first. */
export class Chatting {
  /** How many chats each session has under way. */
  private readonly chats = new Map<AbortSignal, number>();
  private cancelQuiet: Cancel | undefined;

  constructor(private readonly services: Services) {
    services.signal.addEventListener('abort', () => this.cancelQuiet?.());
  }

  get now(): boolean {
    return this.chats.size > 0 || this.cancelQuiet !== undefined;
  }

  begin(session: AbortSignal): void {
    if (!session.aborted) this.chats.set(session, (this.chats.get(session) ?? 0) + 1);
  }

  /** Ends one of the session's chats, or all of them once it has closed. */
  end(session: AbortSignal): void {
    const count = this.chats.get(session);
    if (count === undefined || this.services.signal.aborted) return;
    if (count > 1 && !session.aborted) this.chats.set(session, count - 1);
    else this.chats.delete(session);
    this.cancelQuiet?.();
    this.cancelQuiet = this.services.clock.after(QUIET_AFTER, () => (this.cancelQuiet = undefined));
  }
}
