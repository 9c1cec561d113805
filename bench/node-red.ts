import { once } from 'node:events';
import { watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '../test/support/folders.ts';
import { nodeRed, unprompted } from './lib/contenders.ts';
import {
  cleanUp,
  figure,
  heading,
  median,
  memoryOf,
  privateMemoryOf,
  repeat,
  row,
  timed,
} from './lib/measure.ts';
import { deliveryTo, flood, openSender } from './lib/sender.ts';

const ROUNDS = 3;
const IDLE_FOR = 20_000;

async function untilAccepted(url) {
  const request = deliveryTo(url);
  for (;;) {
    const sender = await openSender(url).catch(() => undefined);
    const accepted = await sender?.send(request).then(
      () => true,
      () => false,
    );
    sender?.close();
    if (accepted) return;
    await sleep(4);
  }
}

/** Each side goes in turn, `times` over, so that a machine whose speed drifts favours neither. */
async function inTurns(sides, times, work) {
  const results = sides.map(() => []);
  for (let turn = 0; turn < times; turn++)
    for (const [index, side] of sides.entries()) results[index].push(await work(side));
  return results;
}

async function restart(side) {
  await side.server?.stop();
  const time = await timed(() => {
    side.server = side.start();
    return untilAccepted(side.urls.accept);
  });
  await sleep(1000);
  return time;
}

/** From sending a request until the command, `touch`, is seen to have done its work. */
async function commandStart(side) {
  const sender = (side.sender ??= await openSender(side.urls.mark));
  const request = deliveryTo(side.urls.mark);
  const watcher = watch(side.folder);
  let answered;
  const time = await timed(() => {
    answered = sender.send(request);
    return once(watcher, 'change');
  });
  await answered;
  watcher.close();
  await sleep(10);
  return time;
}

/** After a tenth as many to warm up, `count` are sent in four parts. */
async function perSecond(sides, name, count, kilobytes = 1) {
  const send = (part) => (side) => timed(() => flood(side.urls[name], part, kilobytes).then(side.finished));
  await inTurns(sides, 1, send(count / 10));
  const times = await inTurns(sides, 4, send(count / 4));
  return times.map((parts) => (count * 1000) / parts.reduce((sum, time) => sum + time));
}

async function setUp(contender) {
  const folder = tempFolder({ marker: '' });
  return { folder, ...(await contender(join(folder, 'marker'))) };
}

/** Each figure is a pair: theirs, then ours. */
async function measure() {
  const sides = [await setUp(nodeRed), await setUp(unprompted)];
  const start = (await inTurns(sides, 6, restart)).map((times) => median(times.slice(1)));
  await sleep(IDLE_FOR);
  const memory = sides.map(({ server }) => memoryOf(server.pid));
  const privateMemory = sides.map(({ server }) => privateMemoryOf(server.pid));
  const latencies = await inTurns(sides, 300, commandStart);
  for (const { sender } of sides) sender.close();
  const figures = {
    start,
    memory,
    privateMemory,
    latency: latencies.map((times) => median(times.slice(50))),
    firstLatency: latencies.map((times) => median(times.slice(0, 15))),
    commands: await perSecond(sides, 'finish', 2000),
    deliveries: await perSecond(sides, 'accept', 30_000),
    large: await perSecond(sides, 'accept', 10_000, 20),
  };
  await cleanUp();
  return figures;
}

const rounds = await repeat(Number(process.env.ROUNDS ?? ROUNDS), measure);
heading('Work', 'Node-RED', 'Unprompted', 'Better by', 'Target');
for (const [name, work, higherIsBetter, target] of [
  ['start', 'Restart to first accepted webhook, ms', false, 3],
  ['memory', 'Idle memory, MB', false, 2],
  ['privateMemory', 'Idle memory, less mapped files, MB', false],
  ['latency', 'Request to command start, median ms', false, 1.25],
  ['firstLatency', 'The same for the first 15, median ms', false],
  ['commands', 'Webhook to finished command, a second', true, 1.5],
  ['deliveries', 'Deliveries accepted, a second', true, 2],
  ['large', 'Deliveries of 20 KB accepted, a second', true],
]) {
  const [theirs, ours] = [0, 1].map((side) => median(rounds.map((round) => round[name][side])));
  row(
    work,
    theirs,
    ours,
    `${figure(higherIsBetter ? ours / theirs : theirs / ours)}x`,
    target ? `${target}x` : '',
  );
}
console.log(`\nNode ${process.version}`);
