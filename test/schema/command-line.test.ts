import assert from 'node:assert/strict';
import fc from 'fast-check';
import { checkCommand, fillCommand, joinCommand, splitCommand } from '../../src/schema/command-line.ts';

const awkward = fc.string({
  unit: fc.constantFrom(...' \t\n"\'\\|&<>;$`(){}~-=*aé😀', '{{v}}', '{{', '}}'),
  maxLength: 12,
});
const seeded = { seed: 4, numRuns: 2000 };

describe('Command lines', () => {
  it('split at spaces outside quotes, and keep backslashes', () => {
    assert.deepEqual(splitCommand(String.raw` C:\bin\x.exe "a b" 'c "d"' e"f g"h "" {{ file.path }} \n `), [
      String.raw`C:\bin\x.exe`,
      'a b',
      'c "d"',
      'ef gh',
      '',
      '{{ file.path }}',
      String.raw`\n`,
    ]);
    assert.deepEqual(splitCommand('curl http://h/?a=1&b=2 "|" {{.Names}}'), [
      'curl',
      'http://h/?a=1&b=2',
      '|',
      '{{.Names}}',
    ]);
  });

  it('point to shell for what only a shell can do', () => {
    for (const line of [
      'a | b',
      'a|b',
      'a && b',
      'a || b',
      'a > f',
      'a 2>&1',
      'a < f',
      'a; b',
      'a &',
      'a\nb',
    ])
      assert.match(checkCommand(line)[0] ?? '', /Use "shell"/, line);
    assert.match(checkCommand('echo "open')[0], /never closes/);
    assert.match(checkCommand('CI=1 npm test')[0], /Set CI under "env"/);
    assert.match(checkCommand(' ')[0], /no program/);
  });

  it("refuse a value in the program's name", () => {
    for (const line of [
      '{{v}}',
      './{{v}}.sh a',
      'env A=1 {{v}}',
      'sudo -u bob nice -n 5 {{v}}',
      'npx -y {{v}}',
    ])
      assert.match(checkCommand(line)[0] ?? '', /program's name/, line);
  });

  it("refuse a value in an interpreter's code", () => {
    const lines = [
      'sh -c "echo {{v}}"',
      '/bin/bash -euo pipefail -c {{v}}',
      'bash -lc {{v}}',
      'sh -c -- {{v}}',
      'bash -c -o pipefail {{v}}',
      'node -e {{v}}',
      'node -r ./a.js --eval={{v}}',
      'NODE.EXE -p {{v}}',
      'node --input-type module -e {{v}}',
      'python3.12 -u -c {{v}}',
      'python -c{{v}}',
      'perl -lne {{v}}',
      'perl -e a -e {{v}}',
      'ruby -e {{v}}',
      'php -r {{v}}',
      'deno eval {{v}}',
      'osascript -e {{v}}',
      'pwsh -Command echo {{v}}',
      'powershell {{v}}',
      'cmd /c echo {{v}}',
      'docker exec box sh -c {{v}}',
      'ssh host ls {{v}}',
      'awk "/{{v}}/" f',
      'sed -i s/a/{{v}}/ f',
      'sqlite3 a.db "select {{v}}"',
      'timeout 5 psql -c {{v}}',
    ];
    for (const line of lines) assert.match(checkCommand(line)[0] ?? '', /run as code/, line);
  });

  it("allow a value among a script's arguments", () => {
    const lines = [
      `sh -c 'echo "$1"' sh {{v}}`,
      'node -e code -- {{v}}',
      'node -e code {{v}}',
      'node tool.js -e {{v}}',
      'python -u tool.py -c {{v}}',
      'python -m tool -c {{v}}',
      'pwsh -File a.ps1 {{v}}',
      'awk -v x={{v}} "{print x}" {{v}}',
      'sed -n 1p {{v}}',
      'grep -e {{v}} f',
      'git commit -m {{v}}',
      'npm run watch {{v}}',
      'npx prettier {{v}}',
      'node -e "f({{.x}})"',
    ];
    for (const line of lines) assert.deepEqual(checkCommand(line), [], line);
  });

  it('give a list that stands alone one argument each, and an absent value an empty one', () => {
    const values = { list: ['a b', 2], none: [] };
    assert.deepEqual(fillCommand('x {{list}} {{none}} {{absent}} ={{list}}', values), [
      'x',
      'a b',
      '2',
      '',
      '=a b\n2',
    ]);
  });

  it('let a value start with a dash only after -- or inside an option', () => {
    const values = { v: '-rf', list: ['a', '-b'], end: '--' };
    for (const line of ['rm {{v}}', 'rm {{list}}', 'rm {{absent}}-f', 'rm {{v}} --', 'rm {{end}} {{v}}'])
      assert.throws(() => fillCommand(line, values), /Put -- before it/, line);
    assert.deepEqual(fillCommand('rm --name={{v}} -- {{list}}', values), [
      'rm',
      '--name=-rf',
      '--',
      'a',
      '-b',
    ]);
  });

  it("expand the file's own ~, but not a value's", () => {
    assert.deepEqual(fillCommand('~/x ~ a~ {{v}}', { v: '~/y' }, '/me'), ['/me/x', '/me', 'a~', '~/y']);
  });

  it('pass any value as exactly one argument', () => {
    fc.assert(
      fc.property(awkward, (v) => {
        assert.deepEqual(fillCommand(`x "a {{v}}" -- {{v}} '{{v}}'`, { v }), ['x', `a ${v}`, '--', v, v]);
      }),
      seeded,
    );
  });

  it('split back into the words that were joined', () => {
    fc.assert(
      fc.property(fc.array(awkward), (words) => assert.deepEqual(splitCommand(joinCommand(words)), words)),
      seeded,
    );
  });

  it('either split a line without losing a character, or say why not', () => {
    const letters = (text) => text.replaceAll(/[\s"']/g, '');
    fc.assert(
      fc.property(awkward, (rest) => {
        if (checkCommand(`x ${rest}`).length === 0)
          assert.equal(letters(splitCommand(`x ${rest}`).join('')), letters(`x${rest}`));
        else assert.match(checkCommand(`x ${rest}`)[0], /shell|quote/);
      }),
      seeded,
    );
  });
});
