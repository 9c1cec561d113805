import { isMap, isScalar, type Pair } from 'yaml';
import { untypedJson } from '../../schema/files/fields.ts';
import { SettingsReader } from '../../schema/files/reading/settings.ts';
import { keyText, YamlSource } from '../../schema/files/reading/source.ts';
import type { Json } from '../../schema/json.ts';
import { fold } from '../../schema/nearest.ts';
import { summarise } from '../../schema/problem.ts';
import { MB } from '../../schema/units.ts';
import { refuse } from './fields.ts';

/** A small automation has about 100. */
const MOST_TOKENS = 1_500_000;
const LARGEST_EXPANSION = 32 * MB;

export const isNothing = (node: unknown): boolean => node === null || (isScalar(node) && node.value === null);

/** An imported YAML or JSON file. Its entries are read one by one, so that each fails by itself. */
export class ImportedDocument {
  readonly source: YamlSource;
  /** The keys at the top. */
  readonly sections: Pair[];
  private readonly reader: SettingsReader;

  constructor(text: string) {
    const source = (this.source = new YamlSource(text, MOST_TOKENS));
    if (source.fault) refuse(summarise([source.problemOf(source.fault)]));
    this.reader = new SettingsReader(source, untypedJson, LARGEST_EXPANSION);
    this.sections = isMap(source.root) ? source.root.items : [];
  }

  /** Two files that were joined have a section twice. */
  named(...names: string[]): Pair[] {
    return this.sections.filter(({ key }) => names.some((name) => fold(name) === fold(keyText(key))));
  }

  dataOf(node: unknown): Json {
    const data = this.reader.settings(node);
    const faults = this.reader.faults.splice(0);
    if (faults.length > 0) refuse(summarise(faults.map((fault) => this.source.problemOf(fault))));
    return data ?? null;
  }

  /** The text under one key of a map, before the map is read. */
  peek(node: unknown, name: string): string | undefined {
    const pair = isMap(node) ? node.items.find(({ key }) => fold(keyText(key)) === name) : undefined;
    return pair && (isNothing(pair.value) ? '' : keyText(pair.value).trim());
  }

  /** What the report calls an entry. */
  nameOf(node: unknown): string {
    return this.peek(node, 'name') || `The entry on line ${this.source.lineOf(node)}`;
  }

  notesOnSectionsOtherThan(...names: string[]): string[] {
    const known = new Set(this.named(...names));
    return this.sections.flatMap((pair) =>
      known.has(pair) ? [] : `Not carried over: the section "${keyText(pair.key)}"`,
    );
  }
}
