/**
 * The form changes settings, and the text is written again from the file as it was opened. So a comment
 * stays with its setting even if that setting was cleared for a moment, and undoing every change gives
 * back the very same bytes. What the form can't read, such as an unknown key, is left alone.
 */
import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseAllDocuments,
  visit,
  YAMLSeq,
  type Node,
  type Pair,
  type ScalarTag,
  type YAMLMap,
} from 'yaml';
import { keyText } from '../../../src/schema/files/reading/source.ts';
import { isObject, stringsIn, type Json, type JsonObject } from '../../../src/schema/json.ts';
import { fold } from '../../../src/schema/nearest.ts';
import { sameJson, valueAt, withValue, type Path } from './paths.ts';
import { settingsOf } from './settings.ts';

/** Where a new top-level setting goes. Any other goes last. */
const ORDER = ['name', 'description', 'enabled', 'when', 'batch', 'only_when', 'do', 'notify'].map(fold);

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
const OPTIONS = { customTags: [verbatimTag], uniqueKeys: false, aliasDuplicateObjects: false };

function rankOf(key: string): number {
  const rank = ORDER.indexOf(fold(key));
  return rank === -1 ? ORDER.length : rank;
}

/** The pair that holds a setting, in whatever letter case the file has its key. */
function pairOf(map: YAMLMap, key: string, before: JsonObject): Pair | undefined {
  const spelt = (pair: Pair): boolean =>
    Object.hasOwn(before, key) &&
    !Object.hasOwn(before, keyText(pair.key)) &&
    fold(keyText(pair.key)) === fold(key);
  return map.items.find((pair) => keyText(pair.key) === key) ?? map.items.find(spelt);
}

function removePair(map: YAMLMap, pair: Pair | undefined): void {
  // A comment above the first setting is often about them all.
  if (pair && pair === map.items[0] && isNode(pair.key) && pair.key.commentBefore)
    map.commentBefore = [map.commentBefore, pair.key.commentBefore].filter(Boolean).join('\n');
  map.items = map.items.filter((item) => item !== pair);
}

function updateMap(document: Document, map: YAMLMap, before: JsonObject, after: JsonObject): void {
  if (map.items.length === 0) map.flow = false;
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  // A merged setting can't be removed by itself, so the others are written out.
  const merge = removed.length > 0 ? pairOf(map, '<<', {}) : undefined;
  for (const pair of [merge, ...removed.map((key) => pairOf(map, key, before))]) removePair(map, pair);
  for (const [key, value] of Object.entries(after) as [string, Json][]) {
    const pair = pairOf(map, key, before);
    if (pair) pair.value = updated(document, pair.value, valueAt(before, [key]), value);
    else if (merge || !sameJson(valueAt(before, [key]), value)) {
      const isTop = map === document.contents;
      const next = map.items.findIndex((item) => isTop && rankOf(keyText(item.key)) > rankOf(key));
      map.items.splice(next === -1 ? map.items.length : next, 0, document.createPair(key, value));
    }
  }
}

/** How many keys two items share, and how many of those have one value. */
function likeness(left: Json | undefined, right: Json): number {
  if (!isObject(left) || !isObject(right)) return 0;
  const shared = Object.keys(left).filter((key) => Object.hasOwn(right, key));
  return shared.length + shared.filter((key) => sameJson(left[key], right[key])).length;
}

/** Items that are still there keep their nodes; one that changed takes the likest of those left over. */
function updateList(document: Document, list: YAMLSeq, before: Json[], after: Json[]): void {
  const spare = list.items.map((node, index) => ({ node, value: before[index] }));
  const unchanged = after.map((value) => {
    const index = spare.findIndex((item) => sameJson(item.value, value));
    return index === -1 ? undefined : spare.splice(index, 1)[0];
  });
  list.items = after.map((value, index) => {
    const scores = unchanged[index] ? [] : spare.map((item) => likeness(item.value, value));
    const item = unchanged[index] ?? spare.splice(scores.indexOf(Math.max(...scores)), 1)[0];
    return updated(document, item?.node, item?.value, value);
  });
}

const hasLines = (value: Json): boolean => stringsIn(value).some((text) => text.includes('\n'));

function replacement(document: Document, node: unknown, value: Json): Node {
  const fresh = document.createNode(value);
  if (!isNode(node)) return fresh;
  if (isScalar(node) && isScalar(fresh) && node.source && node.type?.startsWith('QUOTE') && !hasLines(value))
    fresh.type = node.type;
  const { comment, commentBefore, spaceBefore } = node;
  return Object.assign(fresh, { comment, commentBefore, spaceBefore });
}

function updated(document: Document, node: unknown, before: Json | undefined, after: Json): unknown {
  if (node && sameJson(before, after)) return node;
  if (isMap(node) && Array.isArray(before))
    return updated(document, Object.assign(new YAMLSeq(), { items: [node] }), before, after);
  if (isMap(node) && isObject(before) && isObject(after)) updateMap(document, node, before, after);
  else if (isSeq(node) && Array.isArray(before) && Array.isArray(after))
    updateList(document, node, before, after);
  else return replacement(document, node, after);
  // Several lines of text read best as a block, which braces can't hold.
  if (hasLines(after)) node.flow = false;
  return node;
}

/** `careful` gives up aliases and blocks of text, with which some settings would read differently. */
function print(origin: string, before: JsonObject, after: JsonObject, careful: boolean): string {
  const plain = origin.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const document: Document = parseAllDocuments(plain, OPTIONS)[0] ?? new Document(undefined, OPTIONS);
  if (careful)
    visit(document, {
      Alias: (_, alias) => Object.assign(alias.resolve(document)!.clone() as Node, { anchor: undefined }),
    });
  document.contents = updated(document, document.contents, before, after) as Node;
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && node.source && !node.tag) node.value = new Verbatim(node.source);
    },
  });
  const text = document.toString({
    lineWidth: 0,
    indent: /^( {2,8})[^\s#-]/m.exec(plain)?.[1]?.length ?? 2,
    blockQuote: !careful,
    doubleQuotedAsJSON: true,
    verifyAliasOrder: false,
  });
  return origin.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

/** `origin`, changed as little as it takes to hold `settings`. */
export function rewrite(origin: string, settings: JsonObject): string {
  const before = settingsOf(origin) ?? {};
  const wanted = settingsOf(JSON.stringify(settings));
  if (sameJson(before, wanted)) return origin;
  const text = print(origin, before, settings, false);
  return sameJson(settingsOf(text), wanted) ? text : print(origin, before, settings, true);
}

const isEmpty = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length === 0;

/** `text` with one setting changed. A top-level setting that this empties, such as `queue`, is removed. */
export function edit(origin: string, text: string, path: Path, value: Json | undefined): string {
  const settings = withValue(settingsOf(text), path, value);
  const top = path.slice(0, 1);
  return rewrite(
    origin,
    (isEmpty(valueAt(settings, top)) ? withValue(settings, top, undefined) : settings) as JsonObject,
  );
}
