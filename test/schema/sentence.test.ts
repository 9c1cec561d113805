import assert from 'node:assert/strict';
import { describeCondition, sentenceOf } from '../../src/schema/sentence.ts';
import { lookUp } from '../../src/schema/template.ts';
import { sampleValues } from '../../src/schema/value-names.ts';
import { checked } from '../support/definitions.ts';

describe('the sentence', () => {
  const sentences = {
    'Every 1h 30m, run git pull, and tell me if it fails': {
      when: { schedule: { every: '90m' } },
      do: { command: ['git', 'pull'] },
    },
    'When *.pdf files are added to ~/In, ask a model "Summarise it", add the result to a.md and tell me': {
      when: { folder: { path: '~/In', include: '*.pdf', events: 'added' } },
      do: { ask: { prompt: 'Summarise\n  it' } },
      save: { path: 'a.md', append: true },
    },
    'When a webhook arrives from GitHub, only if webhook.event_type is "push", run the workflow ship, and stay quiet':
      {
        when: { webhook: { provider: 'github' } },
        only_when: { value: 'webhook.event_type', equals: 'push' },
        do: { workflow: 'ship' },
        notify: 'never',
      },
    'When one of 2 feeds has a new item, collected and handled every 1d, pass its text on, and tell me the result':
      {
        when: { feed: { url: ['http://a', 'http://b'] } },
        batch: { every: '1d' },
      },
    'When part of the page at shop.example changes, tell an agent "Find the price", and tell me when it is below 500 €':
      {
        when: { page: { url: 'https://me:token@www.shop.example/tv?key=1', selector: 'p' } },
        do: { agent: { instructions: 'Find the price' } },
        notify: { below: 500, currency: 'EUR' },
      },
    'When any run fails, only if text matches *.pdf except tmp/*, pass its text on, and tell me the result': {
      when: { run_failed: {} },
      only_when: { value: 'text', glob: ['*.pdf', '!tmp/*'] },
    },
    'When any run fails, send POST to a.example, and tell me if it fails': {
      when: { run_failed: {} },
      do: { http: { url: 'https://a.example/hook', json: {} } },
    },
    'After build has run, run the task Deploy, and tell me if it fails': {
      when: { after: { automation: 'build' } },
      do: { task: 'Deploy' },
    },
  };
  for (const [sentence, settings] of Object.entries(sentences))
    it(`reads: ${sentence}`, () => assert.equal(sentenceOf(checked(settings)), sentence));

  it('carries a negation into each part of a condition', () => {
    const any = [
      { value: 'a', contains_any: ['x', 'y'] },
      { not: { between: '09:00-17:00' } },
      { value: 'b', exists: false },
    ];
    assert.equal(
      describeCondition({ not: { any } }),
      'a does not contain "x" or "y" and the time is between 09:00 and 17:00 and b exists',
    );
  });
});

describe('sample values', () => {
  const when = { feed: { url: 'http://a' } };

  it("have the trigger's shape", () =>
    assert.equal(lookUp(sampleValues(checked({ when })), 'feed.item.title'), 'Example item'));

  it('are items of a batch where there is one', () => {
    const values = sampleValues(checked({ when, batch: { every: '1d' } }));
    assert.deepEqual(
      [values.feed, values.batch.count, values.batch.items[0].feed.title],
      [undefined, 1, 'Example feed'],
    );
  });
});
