import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { MB } from '../../../schema/units.ts';

export const LARGEST_MESSAGE = MB;

export interface Message {
  /** Only if this message had one. An empty one clears the last. */
  id?: string;
  event: string;
  /** Absent if the message only sets the id, or was too large. */
  data?: string;
  tooLarge?: boolean;
}

/**
 * Turns a connection's bytes into messages. The parser is fed by the line, because on its own it can't
 * go on after a message that is too large, and does not tell of an id that comes without data.
 */
export class MessageReader {
  /** The pause before reconnecting that the server asked for. */
  retry: number | undefined;
  private readonly decoder = new TextDecoder();
  private readonly parser = createParser({
    onEvent: (message) => this.take(message),
    onRetry: (retry) => (this.retry = retry),
    // Heartbeats can go on for ever with no blank line, and are not kept.
    onComment: () => (this.size -= this.lineLength),
  });
  private messages: Message[] = [];
  private size = 0;
  private lineLength = 0;
  private endedInReturn = false;

  read(bytes: Uint8Array): Message[] {
    const decoded = this.decoder.decode(bytes, { stream: true });
    const text = this.endedInReturn && decoded.startsWith('\n') ? decoded.slice(1) : decoded;
    if (decoded) this.endedInReturn = decoded.endsWith('\r');
    const lines = text.split(/\r\n?|\n/);
    const unfinished = lines.pop()!;
    for (const line of lines) {
      if (line === '' && this.lineLength === 0) this.endMessage();
      else this.feed(`${line}\n`);
      this.lineLength = 0;
    }
    if (unfinished) this.feed(unfinished);
    return this.messages.splice(0);
  }

  private feed(text: string): void {
    this.lineLength += text.length;
    if (this.size > LARGEST_MESSAGE) return;
    this.size += text.length;
    // It is told of at once, since such a message may never end.
    if (this.size > LARGEST_MESSAGE) this.messages.push({ event: 'message', tooLarge: true });
    else this.parser.feed(text);
  }

  private endMessage(): void {
    if (this.size > LARGEST_MESSAGE) {
      this.parser.reset();
    } else if (this.size > 0) {
      // With an empty line of data added, every message is reported.
      this.parser.feed('data:\n\n');
    }
    this.size = 0;
  }

  private take({ id, event = 'message', data }: EventSourceMessage): void {
    if (data !== '') this.messages.push({ id, event, data: data.slice(0, -1) });
    else if (id !== undefined) this.messages.push({ id, event });
  }
}
