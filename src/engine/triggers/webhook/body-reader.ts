import type { IncomingMessage } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatSize, MB } from '../../../schema/units.ts';
import { Refusal } from './reply.ts';

/** Reads one webhook's bodies. They are held before anything is known of the sender, so their sum is capped too. */
export class BodyReader {
  private readonly mostHeld: number;
  private held = 0;
  private turn: Promise<void> | undefined;

  constructor(private readonly maxBody: number) {
    this.mostHeld = Math.max(3 * maxBody, 32 * MB);
  }

  /**
   * Bodies that end in one turn are given together. Each step is then done for all of them before the next,
   * so its code stays in the processor's cache.
   */
  async read(request: IncomingMessage): Promise<Buffer> {
    const body = await this.collect(request);
    await (this.turn ??= nextTurn().then(() => (this.turn = undefined)));
    this.held -= body.length;
    return body;
  }

  private collect(request: IncomingMessage): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (Number(request.headers['content-length']) > this.maxBody) throw this.tooLarge();
      let chunks: Buffer[] | undefined = [];
      let length = 0;
      const refuse = (refusal: Refusal): void => {
        reject(refusal);
        this.held -= length;
        chunks = undefined;
      };
      request.on('data', (chunk: Buffer) => {
        if (!chunks) return;
        chunks.push(chunk);
        length += chunk.length;
        this.held += chunk.length;
        if (length > this.maxBody) refuse(this.tooLarge());
        else if (this.held > this.mostHeld) refuse(Refusal.forNow(503, 'Too much is arriving at once', 5));
      });
      request.on('end', () => {
        if (chunks) resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks));
        chunks = undefined;
      });
      request.on('close', () => chunks && refuse(new Refusal(408, 'The body did not arrive whole')));
    });
  }

  private tooLarge(): Refusal {
    return new Refusal(413, `The body is over this webhook's max_body of ${formatSize(this.maxBody)}`);
  }
}
