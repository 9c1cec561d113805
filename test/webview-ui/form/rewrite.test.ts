import assert from 'node:assert/strict';
import fc from 'fast-check';
import { valueAt } from '../../../webview-ui/form/draft/paths.ts';
import { edit } from '../../../webview-ui/form/draft/rewrite.ts';
import { settingsOf } from '../../../webview-ui/form/draft/settings.ts';

const FILE = `# Nightly, for the team
name: Tests # shown in the tree
when:
  schedule: { repeat: daily, at: "02:00" } # before the backup
only_when:
  # only on the big machine
  - computer: tower
  # not during the day
  - between: 22:00-06:00
do:
  command: npm test
  env:
    PIN: 007
    VERSION: 1.10
    ID: 12345678901234567890
`;

const after = (origin, ...changes) =>
  changes.reduce((text, [path, value]) => edit(origin, text, path, value), origin);

describe('editing a draft through the form', () => {
  it('changes one value and nothing else', () => {
    assert.equal(after(FILE, [['when', 'schedule', 'at'], '03:30']), FILE.replace('02:00', '03:30'));
  });

  it('keeps the comments of a setting that is cleared and typed again', () => {
    assert.equal(after(FILE, [['name'], undefined], [['name'], 'Checks']), FILE.replace('Tests', 'Checks'));
  });

  it("keeps the file's opening comment when its first setting goes", () => {
    assert.match(after(FILE, [['name'], undefined]), /^# Nightly, for the team\nwhen:/);
  });

  it('gives back the same bytes when every change is undone', () => {
    const spaced = '\uFEFFname:    A     # wide\r\nwhen: {app: {}}\r\n';
    assert.equal(after(spaced, [['name'], 'B'], [['name'], 'A']), spaced);
  });

  it('keeps the comment of a condition when the one before is removed', () => {
    const text = after(FILE, [['only_when', 0], undefined]);
    assert.match(text, /# not during the day\n {2}- between: 22:00-06:00/);
    assert.doesNotMatch(text, /tower/);
  });

  it('keeps the comment of a step that is edited when the one before is removed', () => {
    const step = (id) => `    - id: ${id} # about ${id}\n      command: echo ${id}\n`;
    const text = after(
      `do:\n  steps:\n${step('a')}${step('b')}`,
      [['do', 'steps', 0], undefined],
      [['do', 'steps', 0, 'command'], 'ls'],
    );
    assert.equal(text, `do:\n  steps:\n${step('b').replace('echo b', 'ls')}`);
  });

  it('keeps unknown keys, line endings and indentation', () => {
    const origin = 'when:\r\n    app: {}\r\ncolour: red\r\nnotify: never\r\n';
    assert.equal(after(origin, [['notify'], 'always']), origin.replace('never', 'always'));
  });

  it('edits a key under the spelling that the file has', () => {
    const origin = 'When:\n  Folder: { Path: ~, Per-File: yes }\n';
    assert.deepEqual(settingsOf(origin), { when: { folder: { path: '~', per_file: true } } });
    assert.equal(after(origin, [['when', 'folder', 'path'], '/in']), origin.replace('~', '/in'));
  });

  it('puts new settings in reading order, and drops a group that is emptied', () => {
    const text = after(
      'when: { app: {} }\nqueue: { overlap: true }\n',
      [['do', 'command'], 'ls'],
      [['name'], 'List'],
      [['queue', 'overlap'], undefined],
    );
    assert.equal(text, 'name: List\nwhen: { app: {} }\ndo:\n  command: ls\n');
  });

  it('grows short forms when they need to', () => {
    const text = after(
      'when: { app: {} }\nonly_when: { computer: a } # mine\ndo:\n  workflow: build\n',
      [['only_when', 1], { computer: 'b' }],
      [['do', 'workflow', 'inputs', 'branch'], '{{text}}'],
    );
    assert.deepEqual(settingsOf(text).only_when, [{ computer: 'a' }, { computer: 'b' }]);
    assert.deepEqual(settingsOf(text).do, { workflow: { name: 'build', inputs: { branch: '{{text}}' } } });
    assert.match(text, /# mine/);
  });

  it('does not change a setting that shares an anchor with the edited one', () => {
    const origin = 'do:\n  env: &shared { A: x, B: y } # note\nnotify_via:\n  env:\n    <<: *shared\n';
    for (const [edited, other] of [
      ['do', 'notify_via'],
      ['notify_via', 'do'],
    ]) {
      for (const [value, env] of [
        ['z', { A: 'z', B: 'y' }],
        [undefined, { B: 'y' }],
      ]) {
        const text = after(origin, [[edited, 'env', 'A'], value]);
        assert.deepEqual(settingsOf(text)[edited].env, env);
        assert.deepEqual(settingsOf(text)[other].env, { A: 'x', B: 'y' });
        assert.match(text, /# note/);
      }
    }
    assert.deepEqual(settingsOf(after(origin, [['do'], undefined])), {
      notify_via: { env: { A: 'x', B: 'y' } },
    });
  });

  it('reads back whatever is typed, wherever it goes', () => {
    const tricky = fc.constantFrom(
      ...' \n\t#:-"\'{}[],|>&*!%~\\0',
      '{{text}}',
      'null',
      'yes',
      '---',
      'é',
      '\r',
    );
    const typed = fc.oneof(fc.string({ unit: tricky }), fc.string({ unit: 'grapheme' }));
    const place = fc.constantFrom(
      ['name'],
      ['when', 'schedule', 'at'],
      ['do', 'stdin'],
      ['only_when', 0, 'computer'],
    );
    const origin = fc.constantFrom(FILE, FILE.replaceAll('\n', '\r\n'));
    fc.assert(
      fc.property(origin, place, typed, (file, path, value) => {
        const settings = settingsOf(after(file, [path, value]));
        assert.equal(valueAt(settings, path), value);
        assert.deepEqual(settings.do.env, settingsOf(FILE).do.env);
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});
