import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the background service was installed from. The service runs for as long as this record names its copy. */
export interface ServiceRecord {
  version: string;
  /** The folder in the home that holds its own copy of the program. */
  copy: string;
  /** Node, or the editor's own program, which can act as Node. */
  runtime: string;
  /** The `dist` folder that was copied. */
  source: string;
}

export const serviceFolderOf = (home: string): string => join(home, 'service');
export const serviceRecordFileOf = (home: string): string => join(serviceFolderOf(home), 'installed.json');

/** Undefined if no service is installed. */
export function readServiceRecord(home: string): ServiceRecord | undefined {
  try {
    return JSON.parse(readFileSync(serviceRecordFileOf(home), 'utf8')) as ServiceRecord;
  } catch {
    return undefined;
  }
}
