import type { TriggerSettings } from '../../../schema/kinds.ts';
import { formatDuration, MINUTE, SECOND } from '../../../schema/units.ts';
import type { Cancel } from '../../clock.ts';
import { HttpClient } from '../../net/client.ts';
import { explainFault, hostOf, NetError, statusFault } from '../../net/errors.ts';
import { headerValue } from '../../net/fill.ts';
import { withSecrets, type OpenSource } from '../../net/source.ts';
import { mediaTypeOf } from '../../net/text.ts';
import type { TriggerContext } from '../trigger.ts';
import type { Inbox } from './inbox.ts';
import { MessageReader } from './messages.ts';

const EVENT_STREAM = 'text/event-stream';
/** Routers drop a quiet connection after about this long, and tell neither side. */
const DEFAULT_SILENCE = 5 * MINUTE;
/** A connection that lasts this long was sound, even if it brought nothing. */
const SOUND_AFTER = MINUTE;

/** One try at reading a stream. */
export class Connection {
  readonly reader = new MessageReader();
  /** Whether it did any good, so that the next one need not back off. */
  wasSound = false;
  private readonly controller = new AbortController();
  private stopListeningForSilence: Cancel | undefined;
  private isOpen = false;

  constructor(
    private readonly settings: TriggerSettings<'stream'>,
    private readonly context: TriggerContext,
    private readonly inbox: Inbox,
  ) {}

  /** Resolves if the server says that the stream is over for good. Any other end rejects with why. */
  async read(): Promise<void> {
    const { services, signal } = this.context;
    const source = await withSecrets(this.settings, services);
    signal.throwIfAborted();
    const abort = (): void => this.controller.abort(signal.reason);
    signal.addEventListener('abort', abort);
    const stopTiming = services.clock.after(SOUND_AFTER, () => (this.wasSound ||= this.isOpen));
    try {
      const response = await this.open(source);
      if (response.status === 204) return;
      await this.consume(response);
      throw new NetError(`${hostOf(source.url)} closed the connection`, { passing: true });
    } catch (error) {
      this.controller.signal.throwIfAborted();
      throw explainFault(error, source.url);
    } finally {
      stopTiming();
      this.stopListeningForSilence?.();
      signal.removeEventListener('abort', abort);
      this.controller.abort();
    }
  }

  private async open({ url, headers }: OpenSource): Promise<Response> {
    const { services } = this.context;
    const { lastId } = this.inbox;
    if (!headers.has('accept')) headers.set('accept', EVENT_STREAM);
    headers.set('cache-control', 'no-cache');
    // A server that compresses holds events back to fill a block.
    headers.set('accept-encoding', 'identity');
    if (lastId) headers.set('last-event-id', headerValue(lastId));
    this.listenForSilence(url, Math.min(Math.max(this.settings.silence ?? MINUTE, 5 * SECOND), MINUTE));
    const response = await services
      .shared(HttpClient)
      .fetch(url, { headers, signal: this.controller.signal });
    if (response.status === 204) return response;
    if (response.status !== 200) throw statusFault(response, services.clock.now());
    const type = mediaTypeOf(response.headers.get('content-type'));
    if (type !== EVENT_STREAM)
      throw new NetError(`${hostOf(url)} sent ${type || 'something'}, not an event stream`);
    return response;
  }

  private async consume({ body, url }: Response): Promise<void> {
    const { setStatus } = this.context;
    const silence = this.settings.silence ?? DEFAULT_SILENCE;
    const listen = (): void => {
      setStatus({ text: 'Connected' });
      this.listenForSilence(url, silence);
    };
    this.isOpen = true;
    listen();
    for await (const bytes of body!) {
      // While we don't read, silence is not the server's doing.
      this.stopListeningForSilence?.();
      const messages = this.reader.read(bytes as Uint8Array);
      this.wasSound ||= messages.length > 0;
      await this.inbox.put(messages, (why) => setStatus({ text: `Not reading, as ${why}` }));
      listen();
    }
  }

  private listenForSilence(url: string, silence: number): void {
    this.stopListeningForSilence?.();
    this.stopListeningForSilence = this.context.services.clock.after(silence, () => {
      this.wasSound ||= this.isOpen;
      const message = `${hostOf(url)} was silent for ${formatDuration(silence)}`;
      this.controller.abort(new NetError(message, { passing: true }));
    });
  }
}
