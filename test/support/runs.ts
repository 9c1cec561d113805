import { admit } from '../../src/engine/queue/admit.ts';
import { BY_HAND, startEngine } from './engine.ts';

/** A trigger whose `sse.data` can hold anything, and which never connects because it is turned off. */
export const ANY_EVENT = { enabled: false, when: { stream: { url: 'http://127.0.0.1:9/never' } } };

/** Runs the automation as if its trigger had given these values. */
export async function runWith({ services, api }, id, values) {
  const { plan, blocker } = services.automations.find(id);
  if (blocker) throw new Error(blocker);
  const { run } = await services.store.write(() => admit(services, plan, { values }, { cause: 'manual' }));
  return api.waitFor(run.id);
}

/** An engine with one automation, `a`, and the first run of it. With `data`, that is its `sse.data`. */
export async function runOne(definition, { data = undefined, ...options } = {}) {
  const trigger = data === undefined ? { when: BY_HAND } : ANY_EVENT;
  const engine = await startEngine({ ...options, automations: { a: { ...trigger, ...definition } } });
  const run = await runWith(engine, 'a', data === undefined ? {} : { sse: { data }, text: data });
  return { engine, run, entries: (await engine.api.getRun(run.id)).entries };
}
