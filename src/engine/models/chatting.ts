import { SECOND } from '../../schema/units.ts';
import type { Services } from '../services.ts';

const QUIET_AFTER = 20 * SECOND;

/** Whether the user is chatting. A local model serves one request at a time, and the user's comes first. */
export class Chatting {
  private readonly chats = new Set<object>();
  private coolingDown = 0;

  constructor(private readonly services: Services) {}

  get now(): boolean {
    return this.chats.size > 0 || this.coolingDown > 0;
  }

  set(chat: object, chatting: boolean): void {
    if (chatting) this.chats.add(chat);
    else if (this.chats.delete(chat) && !this.services.signal.aborted) {
      this.coolingDown++;
      void this.services.clock.sleep(QUIET_AFTER, this.services.signal).then(
        () => this.coolingDown--,
        () => undefined,
      );
    }
  }
}
