import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { afterTest } from './cleanup.ts';

/** Text is written as it is, and anything else as YAML. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || content instanceof Uint8Array ? content : stringify(content),
    );
  }
}

/** A folder that is removed after the test. */
export function tempFolder(files = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'unprompted-test-')));
  afterTest(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

/** Public test data that is kept beside the checkout. A test skips, saying so, where it is absent. */
export const SHARED_DATA = join(import.meta.dirname, '../../../shared/data');
