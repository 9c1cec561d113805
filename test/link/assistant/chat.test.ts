import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { instructionsFor } from '../../../src/link/assistant/instructions.ts';
import { ASSISTANT_TOOLS } from '../../../src/link/assistant/tools.ts';
import { unlinking } from '../../../src/link/assistant/unlinked.ts';

describe('The chat tools', () => {
  it('are in package.json as they are defined', () => {
    const { contributes } = JSON.parse(
      readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
    );
    assert.deepEqual(
      contributes.languageModelTools,
      ASSISTANT_TOOLS.map(({ name, title, description, inputSchema }) => ({
        name: `unprompted_${name}`,
        displayName: title,
        toolReferenceName: name,
        canBeReferencedInPrompt: true,
        modelDescription: description,
        inputSchema,
      })),
    );
  });
});

describe("The participant's instructions", () => {
  it('stay short with a thousand automations, name the open one, and say where the rest are', () => {
    const rows = Array.from({ length: 1000 }, (_, n) => ({
      key: `home:a${n}`,
      file: `/a${n}.yaml`,
      name: 'x'.repeat(500),
    }));
    const text = instructionsFor(rows, { now: new Date(), folders: [], attached: ['/a999.yaml'] });
    assert.ok(text.length < 15_000);
    assert.match(text, /looking at: \["home:a999"\]/);
    assert.match(text, /900 more that list_automations gives/);
  });
});

describe("A model's answer in the chat", () => {
  const markdown = new MarkdownIt();

  it('holds no image and no link that hides its address, wherever the stream is cut', () => {
    const parts = [
      '![a](http://x.test/i)',
      '[a](command:b)',
      '![r]',
      '\n\n[r]: http://x.test/i\n',
      '\\',
      ']',
      '[',
      '(',
      ' ',
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...parts)), fc.integer({ min: 1, max: 9 }), (chosen, size) => {
        const pieces = chosen.join('').match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
        assert.doesNotMatch(markdown.render(pieces.map(unlinking()).join('')), /<(img|a) /);
      }),
      { seed: 1 },
    );
  });

  it('keeps its emphasis and its YAML', () => {
    const text = '**Done.**\n```yaml\ntools: [read_file]\n```';
    assert.equal(unlinking()(text), text);
  });
});
