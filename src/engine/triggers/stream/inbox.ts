import { isObject } from '../../../schema/json.ts';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { Values } from '../../../schema/template.ts';
import { formatSize, KB, SECOND } from '../../../schema/units.ts';
import { hashOf } from '../../disk.ts';
import { structureIn } from '../../net/json.ts';
import { isRepeat, rememberRepeatKey } from '../../store/repeats.ts';
import type { Intake, TriggerContext } from '../trigger.ts';
import { LARGEST_MESSAGE, type Message } from './messages.ts';

/** The last event that started a run, for Run Now. */
export const LATEST = 'latest event';
const LARGEST_LATEST = 16 * KB;
/** In one transaction; between two, the engine answers others. */
const MOST_AT_ONCE = 250;

interface Cursor {
  /** A hash of the URL that the id is of. */
  of: string;
  id: string;
}

/** Stores a stream's messages, and with them how far it has been read. */
export class Inbox {
  private readonly stream: string;
  private wake: (() => void) | undefined;

  constructor(
    private readonly settings: TriggerSettings<'stream'>,
    private readonly context: TriggerContext,
  ) {
    this.stream = hashOf(settings.url);
  }

  get lastId(): string {
    const cursor = this.context.state.get<Cursor>('cursor');
    return cursor?.of === this.stream ? cursor.id : '';
  }

  forgetPlace(): Promise<void> {
    return this.context.commit(() => this.context.state.delete('cursor'));
  }

  runEnded(): void {
    this.wake?.();
  }

  /** Resolves once all are on disk. While the queue or the disk is full it waits, and so does the reader. */
  async put(messages: Message[], heldUp: (why: string) => void): Promise<void> {
    const { commit, signal } = this.context;
    for (let done = 0; done < messages.length;) {
      const some = messages.slice(done, done + MOST_AT_ONCE);
      const taken = await commit((intake) => this.take(some, intake)).catch((error: unknown) => {
        signal.throwIfAborted();
        this.context.services.report(error);
      });
      done += taken ?? 0;
      if (taken === some.length) continue;
      heldUp(taken === undefined ? "events can't be stored" : 'the queue is full');
      await this.pause();
    }
  }

  private pause(): Promise<void> {
    const { services, signal } = this.context;
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const cancel = services.clock.after(SECOND, wake);
      signal.addEventListener('abort', wake);
      this.wake = wake;
    });
  }

  /** Gives how many of them were taken. */
  private take(messages: Message[], intake: Intake): number {
    const before = this.lastId;
    let id = before;
    let count = 0;
    for (const message of messages) {
      if (!this.admit(message, message.id ?? id, intake)) break;
      id = message.id ?? id;
      count++;
    }
    if (id !== before) this.context.state.set('cursor', { of: this.stream, id } satisfies Cursor);
    return count;
  }

  /** False if there is no room. */
  private admit({ id: ownId, event, data, tooLarge }: Message, id: string, intake: Intake): boolean {
    const { services, automation, state } = this.context;
    const { store, clock, secrets } = services;
    if (tooLarge)
      intake.skip('too_large', `The stream sent a message of over ${formatSize(LARGEST_MESSAGE)}`);
    if (data === undefined || this.settings.events?.includes(event) === false) return true;
    // Some servers replay what they sent, and some number from 1 after a restart, so the id alone won't do.
    const repeatKey = ownId ? hashOf(`${ownId}\n${event}\n${data}`) : undefined;
    if (repeatKey && isRepeat(store, automation.key, repeatKey)) return true;
    const structure = structureIn(data);
    const values: Values = { text: data, sse: { data: isObject(structure) ? structure : data, event, id } };
    const { outcome } = intake.emit({ values });
    // A filtered event is not remembered, or a flood of them would grow the store.
    if (outcome !== 'queued' && outcome !== 'batched') return outcome === 'filtered';
    if (repeatKey) rememberRepeatKey(store, automation.key, repeatKey, clock.now());
    if (data.length <= LARGEST_LATEST) state.set(LATEST, secrets.mask.json(values));
    return true;
  }
}
