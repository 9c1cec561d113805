import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { prepareDemo } from './lib/demo.js';
import { ROOT } from './lib/programs.js';
import { installAndBuild } from './lib/steps.js';

// .vscode/launch.json opens this folder.
const root = join(ROOT, '.vscode-test/debug');

await installAndBuild(['--debug']);
rmSync(root, { recursive: true, force: true, maxRetries: 10 });
prepareDemo(root);
