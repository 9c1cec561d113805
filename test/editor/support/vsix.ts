import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../../scripts/lib/programs.js';

let packed;

async function pack() {
  const folder = mkdtempSync(join(tmpdir(), 'unprompted-vsix-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const vsix = join(folder, 'unprompted.vsix');
  await promisify(execFile)(process.execPath, [
    join(ROOT, 'scripts/package.js'),
    '--no-build',
    '--out',
    vsix,
  ]);
  return vsix;
}

/** The path of a VSIX of the present build, packed as `npm run package` does. */
export const packagedVsix = () => (packed ??= pack());
