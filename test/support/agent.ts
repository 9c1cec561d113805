import { BY_HAND, startEngine } from './engine.ts';
import { tempFolder } from './folders.ts';
import { startModelServer } from './model-server.ts';

/** A script that makes these `[name, input]` calls in one step, and then says "Done". */
export const calling =
  (...calls) =>
  ({ results }) =>
    results.length > 0 ? 'Done' : { calls: calls.map(([name, input]) => ({ name, input })) };

/**
 * An engine whose automation `a` runs an agent in a folder with these `files`. `beside` goes beside the action,
 * and `more` into the automation. `call` runs it once with these calls, and gives each one's transcript entry.
 */
export async function startAgent({
  files = {},
  cwd = tempFolder(files),
  agent = {},
  beside = {},
  more = {},
  config = {},
  homeFiles = {},
  ...options
} = {}) {
  const model = await startModelServer('Done');
  const engine = await startEngine({
    files: { 'config.yaml': { ...model.config, ...config }, ...homeFiles },
    automations: {
      a: {
        when: BY_HAND,
        do: { agent: { instructions: 'Work', ...agent }, cwd: cwd ?? undefined, ...beside },
        notify: 'never',
        ...more,
      },
    },
    ...options,
  });
  const resultsOf = async (run) =>
    (await engine.api.getRun(run.id)).entries.filter(({ type }) => type === 'tool_result');
  async function call(...calls) {
    model.script = calling(...calls);
    const run = await engine.run('a');
    if (run.status !== 'ran') throw new Error(run.error);
    return Object.assign(await resultsOf(run), { run });
  }
  return { model, engine, cwd, call, resultsOf };
}

export const outcomesOf = (results) => Array.from(results, ({ outcome }) => outcome);
