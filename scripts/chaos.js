import { installAndBuild, node } from './lib/steps.js';

await installAndBuild();
process.exitCode = (await node(['--import', 'tsx/esm', 'test/chaos/main.ts', ...process.argv.slice(2)]))
  ? 0
  : 1;
