import assert from 'node:assert/strict';
import { BY_HAND, node, startEngine } from '../support/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { serve } from '../support/processes.ts';

const hello = { when: BY_HAND, do: { command: node('console.log("hello")') } };

describe('Run Now', () => {
  it('runs the action, and its record outlives a restart', async () => {
    const engine = await startEngine({ automations: { hello } });
    const run = await engine.run('hello');
    assert.deepEqual([run.status, run.result, run.cause], ['ran', 'hello', 'manual']);
    assert.deepEqual(await (await engine.restart()).history('hello'), [run]);
  });

  it('works from another process', async () => {
    const { api } = await serve(tempFolder({ 'automations/hello.yaml': hello }));
    assert.equal((await api.waitFor((await api.runNow('hello')).id)).result, 'hello');
    await assert.rejects(api.runNow('helo'), { code: 'usage', message: /Did you mean "hello"/ });
  });
});
