import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, memoryOf } from '../../bench/lib/measure.ts';
import { serve } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { createWorld, keepSending } from './world.ts';

const SAMPLES = 40;
const MOST_GROWTH = 1.15;

/** One engine under steady load from every source, with the default retention. Its memory must level off. */
export async function runSoak({ minutes, onProgress = () => {} }) {
  const world = await createWorld({});
  const { api, child } = await serve(world.home);
  await until(async () => (await api.show('folder')).status === 'watching');
  const stopSending = keepSending(world, { deliver: () => 20, dropFile: () => 200, sendMessage: () => 100 });
  const memory = [];
  while (memory.length < SAMPLES) {
    await sleep((minutes * 60_000) / SAMPLES);
    for (const name of readdirSync(world.inbox).slice(0, -100)) rmSync(join(world.inbox, name));
    onProgress({ megabytes: Math.round(memory[memory.push(memoryOf(child.pid)) - 1]) });
  }
  await stopSending();
  const quarters = [0, 1, 2, 3].map((quarter) =>
    Math.round(median(memory.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4))),
  );
  assert.ok(quarters[3] <= quarters[1] * MOST_GROWTH, `Memory grew: ${quarters.join(', ')} MB`);
  return { runs: world.starts().length, megabytesByQuarter: quarters };
}
