import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readNamedFile } from '../../../src/cli/read-file.ts';
import { readText, unreadable } from '../../../src/engine/definitions/sources.ts';
import { readImport } from '../../../src/engine/transfer/read.ts';
import { checked } from '../../support/definitions.ts';
import { tempFolder } from '../../support/folders.ts';

const DEFINITIONS = {
  automation:
    '# Daily\nname: Café\nwhen:\n  app: {}\ndo:\n  shell: |\n    echo a\n    echo b\nnotify: never\n',
  workflow: '# Builds\nname: Café\nsteps:\n  - id: a\n    wait: 1s\n',
  agent: '---\nname: Café\ntools:\n  - read_file\n---\nTidy.\n\nBe brief.\n',
  config: '# Café\nwebhooks:\n  port: 7500\n',
};
const IMPORTS = {
  'export.yaml': 'unprompted: 1\nautomations:\n  a:\n    name: Café\n    when:\n      app: {}\n',
  'osaurus.yaml': 'watchers:\n  - name: Café\n    instructions: Sort\n    path: ~/in\n',
  'automations.json':
    '[\n  {"name": "Café", "prompt": "Look",\n  "schedule": {"kind": "interval", "value": 3600}}\n]\n',
  'a.automation.md': '---\nname: Café\nschedule:\n  kind: hourly\n---\nLook.\n\nBe brief.\n',
  crontab: '# Café\nWHO=me\n30 2 * * 1-5 backup --all\n',
};

const HARMLESS = {
  'a byte order mark': (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'no last line end': (text) => text.trimEnd(),
  'blank lines around it': (text) => `\n\n${text}\n\n`,
};
const NOT_UTF8 = [(text) => Buffer.from(text, 'latin1'), (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')];

const saved = (name, content) => join(tempFolder({ [name]: content }), name);
const NOWHERE = { idOf: () => undefined, hasModel: () => false, now: 0 };

async function imported(name, content) {
  const { entries } = readImport(name, await readNamedFile(saved(name, content)), NOWHERE);
  return entries.map(({ id, text, notes }) => [id, checked(text), notes]);
}

describe('A file as another system saves it', () => {
  for (const [kind, clean] of Object.entries(DEFINITIONS)) {
    it(`is the same ${kind}, or says that it is not UTF-8`, () => {
      const read = (content) => checked(readText(saved('file', content)), kind);
      for (const [form, change] of Object.entries(HARMLESS))
        assert.deepEqual(read(change(clean)), read(clean), form);
      for (const encode of NOT_UTF8)
        assert.throws(
          () => read(encode(clean)),
          (error) => /not saved as UTF-8/.test(unreadable(error).message),
        );
    });
  }

  for (const [name, clean] of Object.entries(IMPORTS)) {
    it(`imports as the same ${name}, also with no name, or says why not`, async () => {
      const expected = await imported(name, clean);
      assert.equal(expected.length, 1);
      for (const [form, change] of Object.entries(HARMLESS))
        for (const as of [name, 'download'])
          assert.deepEqual(await imported(as, change(clean)), expected, form);
      for (const encode of NOT_UTF8)
        await assert.rejects(imported(name, encode(clean)), /not saved as UTF-8/);
      await assert.rejects(imported(name, ''), /is empty/);
    });
  }
});
