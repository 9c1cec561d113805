import assert from 'node:assert/strict';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, memoryOf, repeat } from '../../bench/lib/measure.ts';
import { MB } from '../../src/schema/units.ts';
import { connect, spawnerOf, startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { createWorld, keepSending } from './world.ts';

const SAMPLES = 40;
const MOST_GROWTH = 1.15;
/** Twice what is live in it. */
const MOST_HEAP = 32;

/** As at a login, it gets a tenth of a core until it serves. V8 tunes its collector by what it measures then. */
async function startOnBusyMachine(home) {
  const probe = JSON.stringify(join(import.meta.dirname, 'heap-probe.cjs'));
  const server = startCli(home, ['serve'], { env: { NODE_OPTIONS: `--require ${probe}` } });
  while (!server.printed.stderr.includes('Serving')) {
    assert.equal(server.child.exitCode, null, server.printed.stderr);
    server.child.kill('SIGSTOP');
    await sleep(36);
    server.child.kill('SIGCONT');
    await sleep(4);
  }
  return server;
}

function megabytesOf({ child, printed }, home) {
  const spawner = spawnerOf(child.pid);
  return {
    engine: memoryOf(child.pid),
    heap: Number([...printed.stderr.matchAll(/^heap (\d+)\n/gm)].at(-1)?.[1]) / MB,
    store: statSync(join(home, 'store/snapshot')).size / MB,
    spawner: spawner ? memoryOf(spawner) : 0,
  };
}

const byQuarter = (samples, name) =>
  [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4);
    return Math.round(median(part.map((sample) => sample[name])));
  });

/** One engine under steady load from every source, with the default retention. Its memory must level off. */
export async function runSoak({ minutes, onProgress = () => {} }) {
  const world = await createWorld({});
  const server = await startOnBusyMachine(world.home);
  const { api } = await connect(world.home);
  await until(async () => (await api.show('folder')).status === 'watching');
  const stopSending = keepSending(world, { deliver: () => 20, dropFile: () => 200, sendMessage: () => 100 });
  const samples = await repeat(SAMPLES, async () => {
    await sleep((minutes * 60_000) / SAMPLES);
    for (const name of readdirSync(world.inbox).slice(0, -100)) rmSync(join(world.inbox, name));
    const sample = megabytesOf(server, world.home);
    onProgress({ megabytes: Math.round(sample.engine), waiting: (await api.status()).waiting });
    return sample;
  });
  await stopSending();
  const megabytes = Object.fromEntries(
    Object.keys(samples[0]).map((name) => [name, byQuarter(samples, name)]),
  );
  const figures = JSON.stringify(megabytes);
  for (const quarters of [megabytes.engine, megabytes.spawner])
    assert.ok(quarters[3] <= quarters[1] * MOST_GROWTH, `Memory grew: ${figures}`);
  assert.ok(Math.max(...megabytes.heap) <= MOST_HEAP, `The heap is mostly garbage: ${figures}`);
  return { runs: world.starts().length, ...megabytes };
}
