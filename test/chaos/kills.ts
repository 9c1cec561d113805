import { once } from 'node:events';
import { existsSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastingApi, spawnerOf, startCli } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { audit } from './audit.ts';
import { createWorld, keepSending } from './world.ts';

const SERVERS = 3;

/** A linear congruential generator: whole numbers below a bound. */
function seeded(seed) {
  let state = seed >>> 0;
  return (below) =>
    Math.floor(((state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32) * below);
}

/** Kills the owner of a busy home again and again. The seed fixes the faults and their delays. */
export async function runKills({ seed, kills, onProgress = () => {} }) {
  const random = seeded(seed);
  const pause = seeded(seed + 1);
  const world = await createWorld();
  const servers = new Set();
  const spawners = [];
  const api = lastingApi(world.home);
  const tally = { kills: 0, inSnapshots: 0, inTakeovers: 0, inBursts: 0, suspensions: 0 };

  async function kill(server) {
    servers.delete(server);
    await server.kill();
    tally.kills++;
  }

  async function findOwner() {
    while (servers.size < SERVERS) servers.add(startCli(world.home, ['serve']));
    const died = [...servers].find(({ child }) => child.exitCode !== null);
    if (died) throw new Error(`A server ended by itself: ${died.printed.stderr.slice(-2000)}`);
    const { pid } = await until(() => api.status(), 60_000);
    return [...servers].find(({ child }) => child.pid === pid) ?? findOwner();
  }

  /** Resolves when a name in the home's `folder` that matches is touched, or after the deadline. */
  async function touched(folder, pattern, deadline, setOff) {
    const watcher = watch(
      join(world.home, folder),
      (_, name) => pattern.test(name ?? '') && watcher.emit('touched'),
    );
    setOff();
    const seen = await once(watcher, 'touched', { signal: AbortSignal.timeout(deadline) }).then(
      () => true,
      () => false,
    );
    watcher.close();
    return seen;
  }

  const faults = [
    kill,
    kill,
    kill,
    async function inSnapshot(owner) {
      // An engine that stops takes a snapshot, if its journal has grown.
      await Promise.race([
        owner.exited,
        touched('store', /^snapshot/, 4000, () => owner.child.kill('SIGTERM')),
      ]);
      owner.child.kill('SIGKILL');
      if (existsSync(join(world.home, 'store/snapshot.new'))) tally.inSnapshots++;
      await kill(owner);
    },
    async function inTakeover(owner) {
      const elected = await touched('run', /^\d+$/, 3000, () => void kill(owner));
      await sleep(random(150));
      await Promise.all([...servers].map(kill));
      if (elected) tally.inTakeovers++;
    },
    async function inBurst(owner) {
      const spawner = await until(() => spawnerOf(owner.child.pid), 3000).catch(() => undefined);
      await sleep(100 + random(300));
      if (spawner) spawners.push(spawner);
      tally.inBursts = spawners.length;
      if (spawner && spawner === spawnerOf(owner.child.pid) && random(3) === 0) {
        process.kill(spawner, 'SIGKILL');
        await sleep(random(100));
      }
      await kill(owner);
    },
    async function suspended(owner) {
      owner.child.kill('SIGSTOP');
      await sleep(random(1200));
      tally.suspensions++;
      if (random(2)) owner.child.kill('SIGCONT');
      else await kill(owner);
    },
  ];

  await findOwner();
  // The folder's first look is its baseline, so nothing is dropped in it before that.
  await until(async () => (await api.show('folder')).status === 'watching');
  const stopSending = keepSending(world, {
    deliver: () => pause(60),
    dropFile: () => pause(400),
    sendMessage: () => pause(400),
  });
  for (let round = 0; tally.kills < kills; round++) {
    const owner = await findOwner();
    await sleep(random(700));
    await faults[round < faults.length ? faults.length - 1 - round : random(faults.length)](owner);
    onProgress(tally);
  }
  await findOwner();
  await stopSending();
  return { ...tally, ...(await audit(world, api, spawners)) };
}
