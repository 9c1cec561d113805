import { parseArgs } from 'node:util';
import { mochaHooks } from '../support/cleanup.ts';
import { runKills } from './kills.ts';
import { runSoak } from './soak.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    kills: { type: 'string', default: '1000' },
    minutes: { type: 'string', default: '20' },
  },
});
const [seed, kills, minutes] = [values.seed, values.kills, values.minutes].map(Number);

let saidAt = 0;
function onProgress(tally) {
  if (Date.now() - saidAt < 25_000) return;
  saidAt = Date.now();
  console.error(JSON.stringify(tally));
}

try {
  if (kills > 0) console.log(`Kills, seed ${seed}:`, await runKills({ seed, kills, onProgress }));
  await mochaHooks.afterEach();
  if (minutes > 0) console.log(`Soak, ${minutes} minutes:`, await runSoak({ minutes, onProgress }));
} catch (error) {
  console.error(error);
  process.exitCode = 1;
} finally {
  await mochaHooks.afterEach();
  process.exit();
}
