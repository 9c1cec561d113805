import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startEngine } from '../../support/engine.ts';

/** An engine, with short forms of what tests of import need. */
export async function startImporter(options = {}) {
  const engine = await startEngine(options);
  const text = (path) => readFileSync(join(engine.home, path), 'utf8');
  return {
    ...engine,
    text,
    settings: (id) => parse(text(`automations/${id}.yaml`)),
    bring: (name, content, more = {}) => engine.api.import({ name, text: content, scope: 'home', ...more }),
    approve: async (id) => engine.api.approve(id, (await engine.api.approvalFor(id)).digest),
  };
}

export const outcomes = ({ items }) => Object.fromEntries(items.map(({ id, outcome }) => [id, outcome]));
export const notesOf = ({ items }, id) => items.find((item) => item.id === id).notes.join('\n');
