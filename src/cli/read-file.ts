import { createReadStream } from 'node:fs';
import { fileFaultOf, UserError } from '../schema/errors.ts';
import { formatSize, MB } from '../schema/units.ts';

const LARGEST = 16 * MB;

/** A file that the user named, or standard input for `-`. It is read here, since the engine may be elsewhere. */
export async function readNamedFile(file: string): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of (file === '-'
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > LARGEST) throw new Error(`it is larger than ${formatSize(LARGEST)}`);
      chunks.push(chunk);
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    throw new UserError(`${file === '-' ? 'The input' : file} can't be read: ${fileFaultOf(error)}`);
  }
}
