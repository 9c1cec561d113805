import { setTimeout as sleep } from 'node:timers/promises';
import { tempFolder } from '../test/support/folders.ts';
import { startServer } from '../test/support/http.ts';
import { serve } from '../test/support/processes.ts';
import { until } from '../test/support/until.ts';
import { cleanUp, cpuTimeOf, heading, memoryOf, repeat, row } from './lib/measure.ts';

const item = (n) =>
  `<item><guid>${n}</guid><title>Item ${n}</title><description>${`Words of item ${n}. `.repeat(55)}</description></item>`;

heading('Feed, MB', 'Items', 'Served to run start for one new item, ms', 'Memory, MB');
for (const count of [450, 4300]) {
  const items = Array.from({ length: count }, (_, n) => item(n));
  let servedAt;
  const { url, requests } = await startServer(() => {
    servedAt = Date.now();
    return `<rss version="2.0"><channel><title>Feed</title>${items.join('')}</channel></rss>`;
  });
  const { api, child } = await serve(
    tempFolder({ 'automations/feed.yaml': { when: { feed: { url, every: '3s' } } } }),
  );
  await until(() => requests.length > 1);
  items.unshift(item(count));
  const run = await until(async () => (await api.history({ limit: 1 }))[0]);
  row(items.join('').length / 2 ** 20, count, Date.parse(run.started_at) - servedAt, memoryOf(child.pid));
  await cleanUp();
}

console.log();
heading(
  'Filtered stream events offered a second',
  'Recorded a second',
  'CPU an event, ms',
  'Memory every 10 s, MB',
);
for (const rate of [5000, 50_000]) {
  let id = 0;
  let timer;
  const { url } = await startServer((_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const began = Date.now();
    timer = setInterval(() => {
      const due = Math.min(((Date.now() - began) * rate) / 1000 - id, rate / 10);
      const event = () =>
        `id: ${++id}\ndata: ${JSON.stringify({ wiki: 'other', title: `Page ${id}`, comment: 'x'.repeat(150) })}\n\n`;
      if (!response.writableNeedDrain) response.write(Array.from({ length: due }, event).join(''));
    }, 10);
  });
  const automation = { when: { stream: { url } }, only_when: [{ value: 'sse.data.wiki', equals: 'ours' }] };
  const { api, child } = await serve(tempFolder({ 'automations/stream.yaml': automation }));
  const recorded = async () => (await api.history({ limit: 1 }))[0].count;
  await sleep(5000);
  const before = { count: await recorded(), cpu: cpuTimeOf(child.pid), at: Date.now() };
  const memory = await repeat(6, () => sleep(10_000).then(() => Math.round(memoryOf(child.pid))));
  const count = (await recorded()) - before.count;
  row(
    rate,
    (count * 1000) / (Date.now() - before.at),
    (cpuTimeOf(child.pid) - before.cpu) / count,
    memory.join(', '),
  );
  clearInterval(timer);
  await cleanUp();
}
row('Target', '5,000', '', 'flat');
