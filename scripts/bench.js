import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { provideNode22 } from './lib/node-red.js';
import { ROOT } from './lib/programs.js';
import { fail, installAndBuild, succeeds } from './lib/steps.js';

const all = readdirSync(join(ROOT, 'bench')).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) fail(`There is no benchmark "${unknown}". Choose from: ${all.join(', ')}`);

await installAndBuild();
console.log(
  `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}, Node ${process.version}`,
);
for (const name of chosen) {
  console.log(`\n## ${name}\n`);
  // Node-RED needs Node 22, and both sides run on the same one.
  const node = name === 'node-red' ? provideNode22() : process.execPath;
  if (!(await succeeds(node, ['--import', 'tsx/esm', `bench/${name}.ts`]))) process.exitCode = 1;
}
