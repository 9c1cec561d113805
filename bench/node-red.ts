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

/** From sending a request until the command, `touch`, is seen to have done its work. */
async function commandStart({ urls, finished }, folder) {
  const sender = await openSender(urls.mark);
  const request = deliveryTo(urls.mark);
  const watcher = watch(folder);
  const times = await repeat(300, async () => {
    let answered;
    const time = await timed(() => {
      answered = sender.send(request);
      return once(watcher, 'change');
    });
    await answered;
    await sleep(10);
    return time;
  });
  watcher.close();
  sender.close();
  await finished();
  return median(times.slice(50));
}

async function perSecond({ urls, finished }, name, count, kilobytes = 1) {
  await flood(urls[name], count / 10, kilobytes).then(finished);
  return (count * 1000) / (await timed(() => flood(urls[name], count, kilobytes).then(finished)));
}

async function measure(setUp) {
  const folder = tempFolder({ marker: '' });
  const contender = await setUp(join(folder, 'marker'));
  let server;
  const starts = await repeat(6, async () => {
    await server?.stop();
    const time = await timed(() => {
      server = contender.start();
      return untilAccepted(contender.urls.accept);
    });
    await sleep(1000);
    return time;
  });
  await sleep(IDLE_FOR);
  const figures = {
    start: median(starts.slice(1)),
    memory: memoryOf(server.pid),
    privateMemory: privateMemoryOf(server.pid),
    latency: await commandStart(contender, folder),
    commands: await perSecond(contender, 'finish', 2000),
    deliveries: await perSecond(contender, 'accept', 30_000),
    large: await perSecond(contender, 'accept', 10_000, 20),
  };
  await cleanUp();
  return figures;
}

const rounds = await repeat(Number(process.env.ROUNDS ?? ROUNDS), async () => ({
  theirs: await measure(nodeRed),
  ours: await measure(unprompted),
}));
heading('Work', 'Node-RED', 'Unprompted', 'Better by', 'Target');
for (const [name, work, higherIsBetter, target] of [
  ['start', 'Restart to first accepted webhook, ms', false, 3],
  ['memory', 'Idle memory, MB', false, 2],
  ['privateMemory', 'Idle memory, less mapped files, MB', false],
  ['latency', 'Request to command start, median ms', false, 1.25],
  ['commands', 'Webhook to finished command, a second', true, 1.5],
  ['deliveries', 'Deliveries accepted, a second', true, 2],
  ['large', 'Deliveries of 20 KB accepted, a second', true],
]) {
  const [theirs, ours] = ['theirs', 'ours'].map((side) => median(rounds.map((round) => round[side][name])));
  row(
    work,
    theirs,
    ours,
    `${figure(higherIsBetter ? ours / theirs : theirs / ours)}x`,
    target ? `${target}x` : '',
  );
}
console.log(`\nNode ${process.version}`);
