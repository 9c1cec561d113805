import { join } from 'node:path';
import { Engine } from '../../src/engine/engine.ts';
import { BY_HAND } from '../../test/support/engine.ts';
import { writeFiles } from '../../test/support/folders.ts';

const RUNS_EACH = 1000;
const WORDS = 'build test price release feed report deploy check summary passed changed waiting'.split(' ');

/** Fills a home that no engine owns with `count` finished runs of `job-0`, `job-1` and so on, 1,000 each. */
export async function fillHistory(home, count) {
  const jobs = Math.ceil(count / RUNS_EACH);
  for (let job = 0; job < jobs; job++)
    writeFiles(join(home, 'automations'), { [`job-${job}.yaml`]: { when: BY_HAND } });
  const engine = await Engine.start({ home, owner: 'brief' });
  const { store, runs } = engine.services;
  const began = Date.now() - count * 10_000;
  for (let first = 0; first < count; first += RUNS_EACH) {
    await store.write(() => {
      for (let n = first; n < Math.min(count, first + RUNS_EACH); n++) {
        const at = began + n * 10_000;
        const text = Array.from(
          { length: 8 + (n % 20) },
          (_, word) => WORDS[(n * 7 + word * word) % WORDS.length],
        ).join(' ');
        const ending =
          n % 13 === 0
            ? { status: 'failed', reason: 'error', error: `Exit code 1: ${text}` }
            : { status: 'ran', result: `${n} ${text}` };
        const times = {
          started_at: new Date(at).toISOString(),
          finished_at: new Date(at + 200 + (n % 900)).toISOString(),
        };
        const run = {
          ...runs.blank(`home:job-${n % jobs}`, at),
          ...ending,
          ...times,
          notify_reason: 'It succeeded, and only failures send a notice',
        };
        runs.add(
          { run, ticket: { counts: {} } },
          JSON.stringify({ fired_at: times.started_at, text: 'Run by hand' }),
          [],
        );
        runs.parts.putLastEntries(run, `${JSON.stringify({ type: 'output', stream: 'stdout', text, at })}\n`);
      }
    });
  }
  await engine.stop();
}
