import assert from 'node:assert/strict';
import { Lines } from '../../src/schema/lines.ts';
import { BY_HAND, gate, node, startEngine } from '../support/engine.ts';
import { until } from '../support/until.ts';

const printed = (entries) => entries.flatMap(({ type, text }) => (type === 'output' ? text : [])).join('');

/** Reads in the background, through JSON as a page does. */
async function startReading(api, runId) {
  const id = await api.openReading(runId);
  const [lines, values, lengths] = [new Lines(), [], []];
  const ended = (async () => {
    for (let part; (part = await api.read(id)) !== null;) {
      lengths.push(part.length);
      const carried = JSON.parse(Buffer.from(JSON.stringify(part)).toString());
      values.push(...lines.take(carried).map((line) => JSON.parse(line)));
    }
  })().catch(({ code }) => code);
  return {
    id,
    values,
    lengths,
    ended,
    text: () => printed([...(values[0]?.entries ?? []), ...values.slice(1).flat()]),
  };
}

describe("A page's reading of a run", () => {
  it('gives all of a long one, in short parts', async () => {
    const command = node('process.stdout.write("a😀".repeat(300_000))');
    const { api, run } = await startEngine({ automations: { a: { when: BY_HAND, do: { command } } } });
    const { id } = await run('a');
    const { values, lengths, ended } = await startReading(api, id);
    await ended;
    assert.deepEqual(values, [await api.getRun(id)]);
    assert.ok(lengths.length > 5 && Math.max(...lengths) <= 256 * 1024);
  });

  it('gives each page everything once while it runs, and goes on when one leaves', async () => {
    const gates = [gate(), gate(), gate()];
    const steps = gates.flatMap(({ command }, n) => [
      { id: `say${n}`, command: node(`console.log("line ${n}")`) },
      { id: `wait${n}`, command },
    ]);
    const { api } = await startEngine({ automations: { a: { when: BY_HAND, do: { steps } } } });
    const { id } = await api.runNow('a');
    const early = await startReading(api, id);
    gates[0].open();
    await until(() => early.text() === 'line 0\nline 1\n');
    const late = await startReading(api, id);
    await api.closeReading(early.id);
    await early.ended;
    gates[1].open();
    await until(() => late.text() === 'line 0\nline 1\nline 2\n');
    assert.equal(early.text(), 'line 0\nline 1\n');
  });

  it('says when its engine has gone, so that the page asks the next', async () => {
    const engine = await startEngine({
      automations: { a: { when: BY_HAND, do: { command: gate().command } } },
    });
    const { id, ended } = await startReading(engine.api, (await engine.api.runNow('a')).id);
    const next = await engine.restart();
    assert.equal(await ended, 'offline');
    await assert.rejects(next.api.read(id), { code: 'offline' });
  });
});
