import assert from 'node:assert/strict';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { listed, oneLine, plainLabel, plainMarkdown, plainMessage } from '../../src/views/text.ts';

const markup = fc
  .array(fc.constantFrom(...'[]()$*_`<>\\!#&;~ \na1.', '](', '$(', 'command:x', 'https://a.com', 'www.a.com'))
  .map((parts) => parts.join(''));
const holds = (check) => fc.assert(fc.property(markup, check), { seed: 1, numRuns: 500 });

describe('text in native controls', () => {
  it('makes no link or icon in a notification, and reads the same', () => {
    holds((text) => {
      assert.doesNotMatch(plainMessage(text), /\]\(|\$\(/);
      assert.doesNotMatch(plainLabel(text), /\$\(/);
      assert.equal(plainMessage(text).replaceAll('\u200b', ''), oneLine(text, 400));
    });
  });

  it('renders as itself in Markdown', () => {
    const markdown = new MarkdownIt({ html: true });
    holds((text) => {
      assert.equal(markdown.renderInline(plainMarkdown(text)), markdown.utils.escapeHtml(oneLine(text, 600)));
    });
  });

  it('is cut to one line without splitting a character', () => {
    assert.equal(oneLine('\n a\r\n\tb '), 'a b');
    assert.equal(oneLine('ab😀cd', 4), 'ab😀…');
    assert.equal(oneLine(`a${' '.repeat(5000)}b`), 'a b');
    assert.equal(listed(['a', 'b', 'c'], 2), 'a, b and 1 more');
  });
});
