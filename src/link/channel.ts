import type { Duplex } from 'node:stream';
import { Lines } from '../schema/lines.ts';
import { offline } from '../schema/rpc/calls.ts';
import { KB, MB } from '../schema/units.ts';

const LONGEST_GREETING = 4 * KB;
const LONGEST_MESSAGE = 256 * MB;

/** JSON messages over a socket, one to a line. */
export class Channel {
  readonly closed: Promise<void>;
  private longest = LONGEST_GREETING;
  private readonly lines = new Lines();
  private readonly unread: unknown[] = [];
  private receiver: ((message: unknown) => void) | undefined;

  constructor(private readonly socket: Duplex) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('error', () => socket.destroy());
    socket.setEncoding('utf8').on('data', (text: string) => this.take(text));
  }

  send(message: unknown): void {
    // A peer that has stopped reading must not fill this side's memory.
    if (this.socket.writableLength > LONGEST_MESSAGE) this.socket.destroy();
    if (this.socket.writable) this.socket.write(`${JSON.stringify(message)}\n`);
  }

  /** For the greeting, before `receive`. */
  next<Message>(): Promise<Message> {
    return new Promise((resolve, reject) => {
      if (this.unread.length > 0) return resolve(this.unread.shift() as Message);
      void this.closed.then(() => reject(offline()));
      this.receiver = (message) => {
        this.receiver = undefined;
        resolve(message as Message);
      };
    });
  }

  /** Once the peer has proved itself. */
  trust(): void {
    this.longest = LONGEST_MESSAGE;
  }

  receive(receiver: (message: unknown) => void): void {
    this.receiver = receiver;
    for (const message of this.unread.splice(0)) receiver(message);
  }

  /** Sends what is written, then closes without waiting for the peer. */
  close(): void {
    this.socket.end(() => this.socket.destroy());
    setTimeout(() => this.socket.destroy(), 200).unref();
  }

  private take(text: string): void {
    for (const line of this.lines.take(text)) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        return void this.socket.destroy();
      }
      if (this.receiver) this.receiver(message);
      else this.unread.push(message);
    }
    if (this.lines.partial.length > this.longest) this.socket.destroy();
  }
}
