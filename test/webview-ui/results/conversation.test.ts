import assert from 'node:assert/strict';
import { foldEntries, resultStyle } from '../../../webview-ui/results/run/conversation.ts';
import { RECENT, threadView } from '../../../webview-ui/results/run/thread-view.ts';

const delta = (text, step) => ({ type: 'delta', text, step });
const answer = (text, step) => ({ type: 'message', role: 'assistant', text, step, tokens: 7 });
const printed = (text, step, stream = 'stdout') => ({ type: 'output', stream, text, step });
const started = (step) => ({ type: 'step_started', input: null, step });
const ended = (step, status = 'ran') => ({ type: 'step_ended', status, result: null, ms: 1, step });
const outline = (blocks) =>
  blocks.map((block) => (block.type === 'step' ? { [block.label]: outline(block.blocks) } : block.text));

describe('a transcript as a conversation', () => {
  it('joins deltas into one answer, which the message then replaces', () => {
    const entries = [delta('Hel'), delta('lo')];
    const [streaming] = foldEntries(entries);
    assert.deepEqual([streaming.text, streaming.partial], ['Hello', true]);
    const blocks = foldEntries([...entries, answer('Hello!'), delta('Next')]);
    assert.deepEqual(outline(blocks), ['Hello!', 'Next']);
    assert.deepEqual([blocks[0].tokens, blocks[0].partial], [7, false]);
    assert.equal(entries[0].text, 'Hel');
  });

  it('keeps a cut-off answer apart from the next attempt', () => {
    const blocks = foldEntries([delta('Half'), { type: 'attempt', attempt: 2 }, delta('All'), answer('All')]);
    assert.deepEqual(outline(blocks), ['Half', undefined, 'All']);
  });

  it('gives each tool call its own result, also when ids repeat', () => {
    const call = (name, id) => ({ type: 'tool_call', id, name, input: {} });
    const result = (output, id) => ({ type: 'tool_result', id, output });
    const blocks = foldEntries([
      call('a', '1'),
      call('b', '2'),
      result('B', '2'),
      result('A', '1'),
      call('c', '1'),
    ]);
    assert.deepEqual(
      blocks.map((block) => [block.name, block.result?.output]),
      [
        ['a', 'A'],
        ['b', 'B'],
        ['c', undefined],
      ],
    );
  });

  it('nests steps, loops and called workflows', () => {
    const blocks = foldEntries([
      ...['build', 'build/test', 'build/test[0]'].map(started),
      printed('one', 'build/test[0]'),
      printed(' two', 'build/test[0]', 'stderr'),
      ...['build/test[0]', 'build/test', 'build'].map((step) => ended(step)),
      ended('deploy', 'skipped'),
    ]);
    assert.deepEqual(outline(blocks), [{ build: [{ test: [{ '[0]': ['one two'] }] }] }, { deploy: [] }]);
    assert.equal(blocks[1].ending.status, 'skipped');
  });

  it('does not repeat a result that was just said or printed', () => {
    assert.equal(resultStyle('Done', foldEntries([answer('Done\n')])), 'shown');
    assert.equal(
      resultStyle('ok', foldEntries([printed('ok\n'), printed('warning', undefined, 'stderr')])),
      'shown',
    );
  });

  it("reads only a model's words as Markdown", () => {
    const blocks = foldEntries([
      started('a'),
      answer('# Hi', 'a'),
      { ...ended('a'), result: '# Hi' },
      started('b'),
      printed('# Hi *x*\n', 'b'),
    ]);
    assert.equal(resultStyle('# Hi', blocks), 'markdown');
    assert.equal(resultStyle('# Hi *x*', blocks), 'plain');
    assert.equal(resultStyle('**519**', foldEntries([answer('{"answer":"**519**"}')])), 'markdown');
    assert.equal(resultStyle('# From a webhook', []), 'plain');
  });
});

describe('the part of a thread that shows', () => {
  const down = (from, to) => Array.from({ length: from - to + 1 }, (_, index) => ({ number: from - index }));
  const numbers = ({ runs }) => runs.map(({ number }) => number);

  it('is the opened run, a few before it and those after it', () => {
    const view = threadView(5, 2, down(5, 2), down(7, 1));
    assert.deepEqual([numbers(view), view.hasEarlier, view.newest], [[3, 4, 5, 6, 7], true, undefined]);
    assert.equal(threadView(3, 2, down(3, 1), down(3, 1)).hasEarlier, false);
  });

  it('leaves no gap when the thread has gone far on', () => {
    const view = threadView(2, 2, down(2, 1), down(500, 500 - RECENT));
    assert.deepEqual([numbers(view), view.newest.number], [[1, 2], 500]);
  });
});
