// npm runs this to pack, and to install from a folder or git. It has not always installed our packages first.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './lib/programs.js';
import { installAndBuild } from './lib/steps.js';

/**
 * For a global install from git, npm links its temporary clone where the package is to go, unpacks through
 * that link, and removes the clone. It would report success, and leave nothing.
 */
function unlinkTemporaryClone({ npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: fromGit }) {
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/unprompted');
  if (!fromGit || !existsSync(target) || realpathSync(target) !== realpathSync(ROOT)) return;
  unlinkSync(target);
  mkdirSync(target);
}

await installAndBuild();
unlinkTemporaryClone(process.env);
