import { readFileSync, statSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../schema/errors.ts';
import { formatSize, MB } from '../schema/units.ts';

const LARGEST = 16 * MB;

/** A file that the user named, or standard input for `-`. It is read here, since the engine may be elsewhere. */
export function readNamedFile(file: string): string {
  try {
    if (file !== '-' && statSync(file).size > LARGEST)
      throw new Error(`it is larger than ${formatSize(LARGEST)}`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file === '-' ? 0 : file));
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not saved as UTF-8',
    };
    throw new UserError(`${file} can't be read: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}`);
  }
}
