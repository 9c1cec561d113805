/**
 * Our own export. A YAML file stands under its id line for line, indented, which keeps its comments and
 * layout. An agent, or a file that is not valid YAML, stands there as a block of text.
 */
import { isAlias, isMap, isNode, isScalar, isSeq, visit, type Pair } from 'yaml';
import { keyText, rangeOf, YamlSource } from '../../../schema/files/reading/source.ts';
import { isObject } from '../../../schema/json.ts';
import type { DefinitionKind } from '../../definitions/scope-files.ts';
import { isNothing, type ImportedDocument } from '../document.ts';
import { attempt, yamlOf, type Entry, type Reading } from '../entry.ts';
import { refuse } from '../fields.ts';

const VERSION = 1;
const SECTIONS = { automations: 'automation', workflows: 'workflow', agents: 'agent' } as const;
const INDENT = '    ';
/** Lines such as `---` are valid only at the margin, so they travel as comments. */
const MARKER = /^(?:(?:---|\.{3})(?: +#.*)? *|%[A-Z].*)$/gm;
const HIDDEN_MARKER = /^#\|(?=---|\.{3}|%[A-Z])/gm;

export interface Exported {
  kind: DefinitionKind;
  id: string;
  text: string;
}

function nested({ kind, id, text }: Exported): string {
  const lines = text.replace(MARKER, '#|$&').replace(/\n?$/, '\n');
  const plain = `  ${yamlOf(id).trimEnd()}:\n${lines.replaceAll(/(?<=^|\n)(?=[^\n])/g, INDENT)}`;
  const source = kind === 'agent' ? undefined : new YamlSource(plain);
  if (source && !source.fault && isMap(source.root) && isMap(source.root.items[0]?.value)) return plain;
  return yamlOf({ section: { [id]: text } }).replace(/^.*\n/, '');
}

export function writeExport(files: Exported[], paused: string[]): string {
  const sections = Object.entries(SECTIONS).flatMap(([section, kind]) => {
    const entries = files.filter((file) => file.kind === kind).map(nested);
    return entries.length > 0
      ? `${section}:\n${entries.join('')}`
      : kind === 'automation'
        ? `${section}: {}\n`
        : [];
  });
  return [
    '# Automations of Unprompted. Add them with Import, or "unprompted import FILE".\n',
    yamlOf({ unprompted: VERSION, paused: paused.length > 0 ? paused : undefined }),
    ...sections,
  ].join('');
}

function usesOuterAnchor(node: unknown): boolean {
  const anchors = new Set<string | undefined>();
  let isOuter = false;
  visit(isNode(node) ? node : null, {
    Node(_key, inner) {
      if (isAlias(inner)) isOuter ||= !anchors.has(inner.source);
      else anchors.add(inner.anchor);
    },
  });
  return isOuter;
}

const marginOf = (line: string): number => line.search(/[^ ]|$/);

/** The lines that are indented under a key, less that indentation. Undefined if they can't stand alone. */
function linesUnder({ key, value }: Pair, lines: string[], source: YamlSource): string | undefined {
  const first = source.lineOf(key);
  const keyLine = lines[first - 1]!;
  const isOnItsOwn = /^ *(?:#|$)/.test(
    /^ *:(.*)/.exec(source.text.slice(rangeOf(key)[1], rangeOf(key)[1] + keyLine.length))?.[1] ?? '-',
  );
  if (!isOnItsOwn || marginOf(keyLine) === 0 || usesOuterAnchor(value)) return undefined;
  const isInside = (line: string): boolean => marginOf(line) > marginOf(keyLine);
  let end = first;
  while (end < lines.length && (isInside(lines[end]!) || /^\s*(?:#|$)/.test(lines[end]!))) end++;
  // A comment further out belongs to what follows.
  const own = lines.slice(first, end);
  const last = own.findLastIndex(isInside);
  const outer = own.findIndex((line, index) => index > last && line.trim() !== '');
  const kept = outer < 0 ? own : own.slice(0, last + 1);
  const margin = kept.reduce(
    (least, line) => (/^\s*(?:#|$)/.test(line) ? least : Math.min(least, marginOf(line))),
    Infinity,
  );
  if (margin === Infinity) return undefined;
  return kept
    .map((line) => `${line.slice(Math.min(margin, marginOf(line)))}\n`)
    .join('')
    .replace(HIDDEN_MARKER, '');
}

function readSection(
  kind: DefinitionKind,
  { key, value }: Pair,
  document: ImportedDocument,
  lines: string[],
): Entry[] {
  const { source } = document;
  if (isNothing(value)) return [];
  if (isSeq(value)) {
    return value.items.map((item) => {
      const label = { kind, name: document.nameOf(item), id: document.peek(item, 'id') || undefined };
      return attempt(label, () => {
        const data = document.dataOf(item);
        return { ...label, text: yamlOf(isObject(data) ? { ...data, id: undefined } : data), notes: [] };
      });
    });
  }
  if (!isMap(value))
    refuse(`line ${source.lineOf(key)}: "${keyText(key)}" must hold each ${kind} under its id`);
  return value.items.map((pair) => {
    const id = keyText(pair.key);
    const label = { kind, id, name: document.peek(pair.value, 'name') || id };
    return attempt(label, () => {
      if (isScalar(pair.value) && typeof pair.value.value === 'string')
        return { ...label, text: pair.value.value, notes: [] };
      if (isNothing(pair.value))
        refuse(`line ${source.lineOf(pair.key)}: it is empty. Is the file cut short?`);
      if (kind === 'agent')
        refuse(`line ${source.lineOf(pair.key)}: an agent is the text of its Markdown file, after "|"`);
      const text = value.flow ? undefined : linesUnder(pair, lines, source);
      if (text === undefined) return { ...label, text: yamlOf(document.dataOf(pair.value)), notes: [] };
      return { ...label, text, linesBefore: source.lineOf(pair.key), notes: [] };
    });
  });
}

export function readExport(document: ImportedDocument): Reading {
  const version = Number(document.peek(document.source.root, 'unprompted'));
  if (version > VERSION) refuse('it comes from a newer Unprompted. Update this one');
  const lines = document.source.text.replace(/\n$/, '').split('\n');
  const paused = new Set(
    document.named('paused').flatMap(({ value }) => [document.dataOf(value)].flat().map(String)),
  );
  const entries = Object.entries(SECTIONS).flatMap(([section, kind]) =>
    document.named(section).flatMap((pair) => readSection(kind, pair, document, lines)),
  );
  for (const entry of entries) entry.paused = entry.kind === 'automation' && paused.has(entry.id ?? '');
  const notes = document.notesOnSectionsOtherThan('unprompted', 'paused', ...Object.keys(SECTIONS));
  return { format: 'an Unprompted export', entries, notes };
}

export function readOneAutomation(file: string, document: ImportedDocument): Reading {
  const { root, text } = document.source;
  const id = file === '-' ? undefined : file.replace(/\.[^.]*$/, '').replaceAll(':', '-');
  const name = document.peek(root, 'name') || (id ?? 'automation');
  return {
    format: 'an Unprompted automation',
    entries: [{ kind: 'automation', id, name, text, linesBefore: 0, notes: [] }],
    notes: [],
  };
}
