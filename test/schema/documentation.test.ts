import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readDefinition } from '../../src/schema/files/read.ts';
import { jsonSchemas } from '../../src/schema/json-schema.ts';
import { problemLines } from '../support/definitions.ts';

const ROOT = join(import.meta.dirname, '../..');
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

/** Every `[key, schema]` at any depth. */
function keysIn(schema) {
  if (typeof schema !== 'object' || schema === null) return [];
  return [...Object.entries(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)];
}

const proseOf = (page) => read(page).replaceAll(/^ *```[^]*?^ *```/gm, '');

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), decodeURIComponent(path)) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('the manual', () => {
  const pages = [
    'README.md',
    ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => join('docs', name)),
  ].filter((name) => name.endsWith('.md'));
  for (const page of pages) {
    const blocks = [...read(page).matchAll(/^( *)```ya?ml\r?\n([^]*?)^ *```/gm)];
    for (const [index, [, indent, block]] of blocks.entries()) {
      it(`has a valid file in YAML block ${index + 1} of ${page}`, () => {
        const text = block.replaceAll(new RegExp(`^${indent}`, 'gm'), '');
        const kind = text.startsWith('# config.yaml')
          ? 'config'
          : text.startsWith('# workflows/')
            ? 'workflow'
            : 'automation';
        assert.equal(problemLines(readDefinition(kind, text).problems), '');
      });
    }
  }

  it('has no relative link or anchor that leads nowhere', () => {
    const links = pages.flatMap((page) =>
      [
        ...proseOf(page)
          .replaceAll(/`.*?`/g, '')
          .matchAll(/\]\((?![a-z]+:)([^)\s]+)/g),
      ].map(([, link]) => [page, link]),
    );
    assert.ok(links.length > 50);
    assert.deepEqual(
      links.filter(([page, link]) => !leadsSomewhere(page, link)),
      [],
    );
  });

  it('names every key in the reference', () => {
    const reference = read('docs/reference.md');
    assert.deepEqual(
      keysIn(jsonSchemas())
        .map(([key]) => key)
        .filter((key) => !reference.includes(`\`${key}\``)),
      [],
    );
  });
});

describe('the JSON Schemas', () => {
  it('have hover help for every key', () => {
    const keys = keysIn(jsonSchemas());
    assert.ok(keys.length > 100);
    assert.deepEqual(
      keys.filter(([, { description }]) => !description).map(([key]) => key),
      [],
    );
  });

  it('require a trigger, and take one with no settings', () => {
    const { required, properties } = jsonSchemas().automation;
    assert.deepEqual([required, properties.when.properties.webhook.type], [['when'], ['object', 'null']]);
  });
});
