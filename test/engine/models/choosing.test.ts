import assert from 'node:assert/strict';
import { providerNamed } from '../../../src/engine/models/providers.ts';
import { MINUTE, SECOND } from '../../../src/schema/units.ts';
import { BY_HAND, startEngine } from '../../support/engine.ts';
import { fakeTime } from '../../support/fake-clock.ts';
import { tempFolder } from '../../support/folders.ts';
import { startModelServer } from '../../support/model-server.ts';
import { PNG } from '../../support/sample-files.ts';
import { until } from '../../support/until.ts';

const asking = (model, more = {}) => ({ when: BY_HAND, do: { ask: { prompt: 'Hello', model } }, ...more });
const waitsFor = (engine, reason) => until(async () => (await engine.history('a')).at(-1)?.reason === reason);
const COPILOT = { id: 'editor/gpt-x', label: 'GPT X', aliases: ['editor/gpt'] };
const answer = { text: 'From the editor', calls: [], tokens: 0 };

describe('Choosing a model', () => {
  it('lets auto pick by what the run needs, and records the choice', async () => {
    const models = { 'plain:latest': [], handy: ['tools'], seeing: ['vision'] };
    const model = await startModelServer('OK', { models });
    const cwd = tempFolder({ 'a.png': PNG });
    const engine = await startEngine({
      env: { OLLAMA_HOST: model.origin },
      automations: {
        text: asking(undefined),
        tools: { when: BY_HAND, do: { agent: { instructions: 'Work', model: 'auto' } } },
        image: { when: BY_HAND, do: { ask: { prompt: 'Look', attach: 'a.png' }, cwd } },
        unfit: { when: BY_HAND, do: { agent: { instructions: 'Work', model: 'ollama/plain' } } },
      },
    });
    const chosen = [];
    for (const id of ['text', 'tools', 'image']) chosen.push((await engine.run(id)).model);
    assert.deepEqual(chosen, ['ollama/plain', 'ollama/handy', 'ollama/seeing']);
    assert.deepEqual(await engine.api.modelsUsedBy('tools'), ['ollama/handy']);
    assert.match((await engine.run('unfit')).error, /can't call tools/);
  });

  it('takes the newest mid-priced model of a hosted provider', async () => {
    const names = ['text-embedding-3', 'gpt-5-pro', 'gpt-4.1-mini', 'gpt-5.2-mini', 'gpt-5-mini'];
    const model = await startModelServer('OK', {
      models: Object.fromEntries(names.map((name) => [name, []])),
    });
    const engine = await startEngine({
      env: { OPENAI_BASE_URL: model.url },
      automations: { a: asking('auto') },
    });
    assert.equal((await engine.run('a')).model, 'openai/gpt-5.2-mini');
  });

  it('calls no other model when the chosen one is missing, and its row says so', async () => {
    const model = await startModelServer();
    const automations = { a: asking('ollama/gone'), b: asking('openai/gpt'), c: asking('nobody/x') };
    const engine = await startEngine({ files: model.files, env: { OLLAMA_HOST: model.origin }, automations });
    for (const id of ['a', 'b', 'c']) assert.equal((await engine.run(id)).reason, 'no_model');
    assert.deepEqual(
      model.requests.map((request) => request.model),
      ['gone'],
    );
    assert.match((await engine.row('a')).problem, /ollama\/gone is not available. Others are: ollama\/test/);
    assert.match((await engine.row('b')).problem, /OPENAI_API_KEY is not set/);
    assert.match((await engine.row('c')).problem, /no known provider/);
  });

  it('says at once that there is no model, where none can come', async () => {
    const engine = await startEngine({ automations: { a: asking(undefined) } });
    assert.match((await engine.run('a')).error, /^No model is available/);
  });

  it('makes a catch-up wait while the editor lists no model, and then runs it once', async () => {
    const time = fakeTime();
    const a = asking('editor/gpt', { when: { schedule: { every: '1h' } } });
    const first = await startEngine({ time, automations: { a } });
    await first.stop();
    time.jumpTo(time.now() + 70 * MINUTE);
    const engine = await first.restart();
    await time.pass(SECOND);
    await waitsFor(engine, 'no_window');
    const requests = [];
    const ready = time.now() + 20 * SECOND;
    await engine.openWindow({
      listModels: async () => (time.now() < ready ? [] : [COPILOT]),
      askModel: async (_id, request) => requests.push(request) && answer,
    });
    await until(
      async () => (await time.pass(100)) && (await engine.history('a')).at(-1).reason === 'no_model',
    );
    await until(() => time.pass(SECOND).then(() => requests.length > 0));
    const [run] = await engine.finished('a');
    assert.deepEqual([run.result, run.model, run.tokens > 0], ['From the editor', 'editor/gpt-x', true]);
    assert.deepEqual(
      requests.map(({ model }) => model),
      ['gpt-x'],
    );
  });

  it("gives up on an editor's model that never comes, and calls none of the others", async () => {
    const time = fakeTime();
    const engine = await startEngine({ time, automations: { a: asking('editor/gone') } });
    await engine.openWindow({ listModels: async () => [COPILOT], askModel: () => assert.fail('called') });
    await engine.api.runNow('a');
    await waitsFor(engine, 'no_model');
    await time.pass(3 * MINUTE);
    assert.match(
      (await engine.finished('a'))[0].error,
      /editor\/gone is not available. Others are: editor\/gpt-x/,
    );
  });

  for (const [code, reason] of Object.entries({
    NoPermissions: 'no_consent',
    Blocked: 'model_blocked',
    NotFound: 'no_model',
  })) {
    it(`explains the editor's ${code}`, async () => {
      const engine = await startEngine({ automations: { a: asking('editor/gpt x') } });
      const askModel = () => Promise.reject(Object.assign(new Error('No'), { code }));
      await engine.openWindow({ listModels: async () => [COPILOT], askModel });
      assert.equal((await engine.run('a')).reason, reason);
    });
  }

  it('reads OLLAMA_HOST as Ollama does', () => {
    const urlOf = (OLLAMA_HOST) =>
      providerNamed('ollama', { config: { current: { providers: {} } }, env: { OLLAMA_HOST } })?.url;
    assert.deepEqual(['', undefined, '0.0.0.0', ':80', 'box', '[::1]', 'https://box/v1/'].map(urlOf), [
      undefined,
      'http://127.0.0.1:11434',
      'http://127.0.0.1:11434',
      'http://127.0.0.1:80',
      'http://box:11434',
      'http://[::1]:11434',
      'https://box',
    ]);
  });
});
