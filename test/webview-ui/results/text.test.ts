import assert from 'node:assert/strict';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { linesBetween, linesOfPatch } from '../../../webview-ui/results/text/diff-lines.ts';
import { fieldsOf, roughDuration, summaryOf } from '../../../webview-ui/results/text/format.ts';
import { renderMarkdown } from '../../../webview-ui/results/text/markdown.ts';
import { sharedFolder } from '../../../webview-ui/results/text/paths.ts';
import { tailOf, terminalSpans, withoutCodes } from '../../../webview-ui/results/text/terminal.ts';

describe('Markdown in a result', () => {
  it('has headings below those of the page, and aligned tables', () => {
    const html = renderMarkdown('# Title\n\n| a |\n|--:|\n| **1** |');
    assert.match(html, /<h3>Title<\/h3>/);
    assert.match(html, /<td class="align-right"><strong>1<\/strong>/);
  });

  it('links an image instead of loading it', () => {
    const link = 'https://example.com/a.png';
    assert.equal(
      renderMarkdown(`![cat](${link})`),
      `<p><a href="${link}" title="${link}">Image: cat</a></p>\n`,
    );
  });

  it('leaves file names, commands and scripts unlinked', () => {
    const text =
      'setup.py [a](command:x) [b](javascript:x) [c](vscode://x) [d](file:///x) <command:x> [e](//x)';
    assert.doesNotMatch(renderMarkdown(text), /<a/);
  });

  it('never makes an active element, whatever the text', () => {
    const pieces = [
      '<script>',
      '<img src=x onerror=f()>',
      '![',
      '[',
      '](',
      ')',
      '"',
      ' onclick="',
      '\n',
      '```',
    ];
    pieces.push(
      'command:x',
      'https://example.com',
      'data:image/png;base64,AA',
      '<',
      '>',
      '&#x63;ommand:',
      ']: ',
    );
    const property = fc.property(fc.array(fc.constantFrom(...pieces), { size: 'medium' }), (chosen) => {
      const { document } = parseHTML(`<html><body>${renderMarkdown(chosen.join(''))}</body></html>`);
      for (const element of document.body.querySelectorAll('*')) {
        assert.match(element.localName, /^(p|a|br|pre|code|blockquote)$/);
        for (const { name } of element.attributes) assert.match(name, /^(href|title|class)$/);
        if (element.hasAttribute('href')) assert.match(element.getAttribute('href'), /^https:/);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe("a command's output", () => {
  it('keeps colours and bold', () => {
    assert.deepEqual(terminalSpans('a\x1b[1;31mb\x1b[22;92mc\x1b[mD'), [
      { text: 'a' },
      { text: 'b', colour: 1, bold: true },
      { text: 'c', colour: 10, bold: false },
      { text: 'D', colour: undefined, bold: false },
    ]);
  });

  it('does not take the numbers of an RGB colour for codes', () => {
    assert.deepEqual(terminalSpans('\x1b[38;2;1;31;32mx'), [
      { text: 'x', colour: undefined, bold: undefined },
    ]);
  });

  it('drops links, titles, cursor moves and a code that is cut short', () => {
    const printed =
      '\x1b]8;;https://example.com\x1b\\a\x1b]8;;\x1b\\\x1b]0;title\x07\x1b[2K\x1b(Bb\x07\tc\x1b[3';
    assert.equal(withoutCodes(printed), 'ab\tc');
  });

  it("shows a progress bar's last state, and Windows lines whole", () => {
    assert.equal(withoutCodes('10%\r50%\r100%\r\x1b[K\none\r\ntwo\r\n'), '100%\none\ntwo\n');
  });

  it('is cut at the start of a line, unless that loses most of it', () => {
    assert.equal(tailOf('first\nsecond\nthird', 14), 'second\nthird');
    assert.equal(tailOf('a very long line\n', 6), ' line\n');
  });
});

describe('a diff', () => {
  it('numbers its lines and marks what it leaves out', () => {
    const before = Array.from({ length: 20 }, (_, index) => `line ${index + 1}`).join('\r\n');
    const after = before.replace('line 1\r', '--- new\r\nmore\r').replace('line 20', 'end');
    for (const lines of [linesBetween(before, after), linesOfPatch(createPatch('a', before, after))]) {
      assert.deepEqual(
        lines
          .filter(({ kind }) => kind !== 'same')
          .map(({ kind, number, text }) => `${kind} ${number} ${text}`),
        [
          'removed 1 line 1',
          'added 1 --- new',
          'added 2 more',
          'gap undefined ',
          'removed 20 line 20',
          'added 21 end',
        ],
      );
    }
  });

  it('names files from the folder that they share', () => {
    assert.equal(sharedFolder(['/a/docs/x.md', '/a/docs2/y.md']), '/a/');
    assert.equal(sharedFolder(['C:\\a\\x.md']), 'C:\\a\\');
    assert.equal(sharedFolder(['C:\\x.md', 'D:\\x.md']), '');
  });
});

describe('a run in a few words', () => {
  it('rounds durations', () => {
    const durations = [0, 250, 1250, 59_990, 61_400, 3_690_000, 90_000_000];
    assert.deepEqual(durations.map(roughDuration), ['0s', '250ms', '1.3s', '60s', '1m 1s', '1h 2m', '1d 1h']);
  });

  it("drops a model's Markdown marks, but nothing that a command printed", () => {
    const run = { status: 'ran', result: '## News\n- **one**', model: null };
    assert.equal(summaryOf(run), '## News - **one**');
    assert.equal(summaryOf({ ...run, model: 'm' }), 'News one');
    const table = '| PR | Lines |\n|---|--:|\n| [Offline](https://example.com) | 42 |';
    assert.equal(summaryOf({ ...run, model: 'm', result: table }), 'PR Lines Offline 42');
    assert.equal(summaryOf({ ...run, result: { price: 0, sold: false } }), 'price: 0, sold: false');
    assert.equal(summaryOf({ ...run, status: 'failed', error: '\x1b[31mNo\x1b[0m' }), 'No');
  });

  it('lists values under the names that templates use', () => {
    assert.deepEqual(fieldsOf({ folder: { changed_paths: ['a', 'b'], removed_paths: [] }, count: 0 }), [
      ['folder.changed_paths', 'a\nb'],
      ['count', '0'],
    ]);
  });
});
