import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs.js';

/** Puts the built extension in an editor's extensions folder. A copy, so that a rebuild can't disturb it. */
export function copyExtension(extensions) {
  for (const name of ['package.json', 'dist', 'media', 'docs']) {
    if (!existsSync(join(ROOT, name))) continue;
    cpSync(join(ROOT, name), join(extensions, 'unprompted', name), {
      recursive: true,
      filter: (file) => !file.endsWith('.map'),
    });
  }
}
