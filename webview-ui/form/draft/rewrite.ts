/**
 * The form changes data, and the text is written again from the file as it was opened. So a comment
 * stays with its setting even if that setting was cleared for a moment, and undoing every change
 * gives back the very same bytes.
 */
import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Document,
  type Pair,
  type ScalarTag,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isObject, type Json, type JsonObject } from '../../../src/schema/json.ts';
import { sameJson, withValue, type Path } from './paths.ts';

/** Where a new top-level setting goes. Any other goes last. */
const ORDER = ['name', 'description', 'enabled', 'when', 'batch', 'only_when', 'do', 'notify'];

/** A number as it was typed, so that `007` and `1.10` keep their digits. */
class Verbatim {
  constructor(readonly source: string) {}
}
const verbatimTag: ScalarTag = {
  tag: '!verbatim',
  default: true,
  identify: (value) => value instanceof Verbatim,
  resolve: (source) => source,
  stringify: ({ value }) => (value as Verbatim).source,
};

/** Undefined if the text is not a YAML mapping, which only an editor can mend. */
export function dataOf(text: string): JsonObject | undefined {
  const document = parseDocument(text);
  try {
    const data: unknown = document.errors.length > 0 ? undefined : (document.toJS() ?? {});
    return isObject(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

function holds(document: Document, node: unknown, value: Json | undefined): boolean {
  try {
    return sameJson(isNode(node) ? node.toJS(document) : node, value);
  } catch {
    // An alias whose anchor has just been removed.
    return false;
  }
}

const keyOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key);
const rankOf = (key: string): number => (ORDER.includes(key) ? ORDER.indexOf(key) : ORDER.length);

function updateMap(document: Document, map: YAMLMap, data: JsonObject): void {
  const [first] = map.items;
  // A comment above the first setting is often about them all.
  if (first && isNode(first.key) && first.key.commentBefore && !Object.hasOwn(data, keyOf(first)))
    map.commentBefore = [map.commentBefore, first.key.commentBefore].filter(Boolean).join('\n');
  if (map.items.length === 0) map.flow = false;
  map.items = map.items.filter((pair) => Object.hasOwn(data, keyOf(pair)));
  for (const pair of map.items) pair.value = updated(document, pair.value, data[keyOf(pair)]!);
  const present = new Set(map.items.map(keyOf));
  for (const [key, value] of Object.entries(data).filter(([name]) => !present.has(name))) {
    const next = map === document.contents ? map.items.findIndex((pair) => rankOf(keyOf(pair)) > rankOf(key)) : -1;
    map.items.splice(next === -1 ? map.items.length : next, 0, document.createPair(key, value));
  }
}

/** Items that are still there keep their nodes; the nodes left over go, in order, to those that changed. */
function updateList(document: Document, list: YAMLSeq, values: Json[]): void {
  const spare = [...list.items];
  const unchanged = values.map((value) => {
    const index = spare.findIndex((node) => holds(document, node, value));
    return index === -1 ? undefined : spare.splice(index, 1)[0];
  });
  list.items = values.map((value, index) => unchanged[index] ?? updated(document, spare.shift(), value));
}

function updated(document: Document, node: unknown, value: Json): unknown {
  if (node !== undefined && holds(document, node, value)) return node;
  if (isMap(node) && isObject(value)) updateMap(document, node, value);
  else if (isSeq(node) && Array.isArray(value)) updateList(document, node, value);
  else if (isMap(node) && Array.isArray(value)) {
    const list = document.createNode([]) as YAMLSeq;
    list.items = [node];
    return updated(document, list, value);
  } else {
    const fresh = document.createNode(value, { aliasDuplicateObjects: false });
    if (isNode(node)) {
      const { comment, commentBefore, spaceBefore } = node;
      Object.assign(fresh, { comment, commentBefore, spaceBefore });
    }
    if (isScalar(node) && isScalar(fresh) && node.type?.startsWith('QUOTE') && !String(value).includes('\n'))
      fresh.type = node.type;
    return fresh;
  }
  // Several lines of text read best as a block, which braces can't hold.
  if (isCollection(node) && JSON.stringify(value).includes(String.raw`\n`)) node.flow = false;
  return node;
}

function print(origin: string, data: JsonObject, blockQuote: 'literal' | false): string {
  const document: Document = parseDocument(origin, { customTags: [verbatimTag] });
  document.contents = updated(document, document.contents, data) as Document['contents'];
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && node.source && !node.tag) node.value = new Verbatim(node.source);
    },
  });
  const indent = /^( {2,8})[^\s#-]/m.exec(origin)?.[1]?.length ?? 2;
  const text = document.toString({ lineWidth: 0, indent, blockQuote, doubleQuotedAsJSON: true });
  return origin.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}

/** `origin`, changed as little as it takes to hold `data`. */
export function rewrite(origin: string, data: JsonObject): string {
  if (sameJson(dataOf(origin), data)) return origin;
  const text = print(origin, data, 'literal');
  // A block can't hold every string, such as one of spaces and line breaks alone.
  return sameJson(dataOf(text), data) ? text : print(origin, data, false);
}

const isEmpty = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;

/** `text` with one setting changed. A top-level setting that this empties, such as `queue`, is removed. */
export function edit(origin: string, text: string, path: Path, value: Json | undefined): string {
  const data = withValue(dataOf(text), path, value) as JsonObject;
  const top = path.slice(0, 1);
  return rewrite(origin, isEmpty(data[top[0]!]) ? (withValue(data, top, undefined) as JsonObject) : data);
}
