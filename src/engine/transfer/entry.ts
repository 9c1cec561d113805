import { stringify } from 'yaml';
import { UserError } from '../../schema/errors.ts';
import { idFromName } from '../../schema/identity.ts';
import type { JsonObject } from '../../schema/json.ts';
import type { DefinitionKind } from '../definitions/scope-files.ts';

/** One definition found in an imported file, as the text of a file of ours. */
export interface Entry {
  kind: DefinitionKind;
  name: string;
  /** Left out where the other tool tells entries apart by name. */
  id?: string;
  /** Left out if it can't be imported. The notes then say why. */
  text?: string;
  /** Set where the text stands in the imported file: how many lines come before it. */
  linesBefore?: number;
  /** What its secrets are named after, where entries share them. Default: its id. */
  secretsOf?: string;
  paused?: boolean;
  notes: string[];
}

export interface Reading {
  format: string;
  entries: Entry[];
  notes: string[];
}

/** What the place of the import has, for the names that other tools' entries use. */
export interface Destination {
  /** The id of the workflow or agent with this id or name. */
  idOf(kind: 'workflow' | 'agent', name: string): string | undefined;
  hasModel(model: string): boolean;
  now: number;
}

export const MOST_ENTRIES = 10_000;

/** Names that look alike are one name, however their accents and spaces are stored. */
export const plainName = (name: string): string =>
  name
    .normalize()
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim();

export const yamlOf = (settings: unknown): string =>
  stringify(settings, { lineWidth: 0, aliasDuplicateObjects: false, blockQuote: 'literal' });

/** A `UserError` from `make` fails this entry alone. */
export function attempt(label: Pick<Entry, 'kind' | 'name' | 'id'>, make: () => Entry): Entry {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...label, notes: [error.message] };
  }
}

/** Another tool's automation. `convert` gives its settings, and notes what it can't carry over. */
export function converted(name: string, convert: (notes: string[]) => JsonObject, id?: string): Entry {
  const label = { kind: 'automation', name, id } as const;
  return attempt(label, () => {
    const notes: string[] = [];
    const { enabled, ...settings } = convert(notes);
    return {
      ...label,
      notes,
      text: yamlOf({ name: plainName(name), enabled: enabled === false ? false : undefined, ...settings }),
    };
  });
}

/** Other tools export an agent's name alone. */
export function agentAction(
  name: string | undefined,
  instructions: string,
  destination: Destination,
  notes: string[],
): JsonObject {
  const id = name === undefined ? undefined : destination.idOf('agent', name);
  if (id === undefined) {
    const missing = name === undefined ? 'It' : `There is no agent ${idFromName(name)} here, so it`;
    notes.push(`${missing} runs with the default model and read-only tools. List more under "tools"`);
  }
  return { agent: { name: id, instructions } };
}
