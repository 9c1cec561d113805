import type { IncomingMessage } from 'node:http';
import { formatSize, MB } from '../../../schema/units.ts';
import { Refusal } from './reply.ts';

/** Reads one webhook's bodies. They are held before anything is known of the sender, so their sum is capped too. */
export class BodyReader {
  private readonly mostHeld: number;
  private held = 0;

  constructor(private readonly maxBody: number) {
    this.mostHeld = Math.max(3 * maxBody, 32 * MB);
  }

  read(request: IncomingMessage): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (Number(request.headers['content-length']) > this.maxBody) throw this.tooLarge();
      let chunks: Buffer[] | undefined = [];
      let length = 0;
      const finish = (refusal?: Refusal): void => {
        if (!chunks) return;
        if (refusal) reject(refusal);
        else resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks));
        this.held -= length;
        chunks = undefined;
      };
      request.on('data', (chunk: Buffer) => {
        if (!chunks) return;
        chunks.push(chunk);
        length += chunk.length;
        this.held += chunk.length;
        if (length > this.maxBody) finish(this.tooLarge());
        else if (this.held > this.mostHeld) finish(Refusal.forNow(503, 'Too much is arriving at once', 5));
      });
      request.on('end', finish);
      request.on('close', () => chunks && finish(new Refusal(408, 'The body did not arrive whole')));
    });
  }

  private tooLarge(): Refusal {
    return new Refusal(413, `The body is over this webhook's max_body of ${formatSize(this.maxBody)}`);
  }
}
