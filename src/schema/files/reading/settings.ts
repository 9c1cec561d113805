/**
 * Turns YAML nodes into plain settings, guided by the schema. So `007` stays text where text is wanted,
 * `yes` is true only where a boolean is, and a key may be typed in any letter case.
 */
import { isAlias, isMap, isScalar, isSeq, visit, type Alias, type Node, type Pair, type YAMLMap } from 'yaml';
import type * as z from 'zod';
import type { Json, JsonObject } from '../../json.ts';
import { fold, nearest } from '../../nearest.ts';
import type { Path } from '../../problem.ts';
import { formatSize, MB } from '../../units.ts';
import { listOf, quoted } from '../../words.ts';
import { readScalar } from './scalars.ts';
import { placesOf, shapeOf, type Shape } from './shape.ts';
import { DEEPEST_NESTING, keyText, rangeOf, TOO_DEEP, type Fault, type YamlSource } from './source.ts';
import { quoteFirst } from './syntax.ts';

type Schema = z.core.$ZodType;

/** What aliases may expand a file to, in characters. */
const LARGEST_EXPANSION = 4 * MB;
const NODE_COST = 8;
export const MOST_PROBLEMS = 50;

/** Names that other tools have for our keys. */
const SYNONYMS: Record<string, string[]> = {
  when: ['on', 'trigger', 'triggers'],
  do: ['action', 'actions', 'then', 'run'],
  only_when: ['if', 'condition', 'conditions', 'filter'],
  if: ['onlywhen', 'when', 'condition'],
  command: ['run', 'cmd', 'exec'],
  shell: ['script'],
  every: ['interval'],
  timezone: ['tz', 'zone'],
  instructions: ['prompt'],
  prompt: ['instructions'],
  path: ['dir', 'directory'],
  url: ['baseurl', 'endpoint'],
  key: ['apikey'],
};

class LimitReached extends Error {}

export class SettingsReader {
  readonly faults: Fault[] = [];
  private readonly targets = new Map<Alias, Node | undefined>();
  private size = 0;

  constructor(
    private readonly source: YamlSource,
    private readonly root: Schema,
    private readonly largest = LARGEST_EXPANSION,
  ) {
    const anchors = new Map<string, Node>();
    visit(source.root, {
      Node: (_key, node) => {
        if (isAlias(node)) this.targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
  }

  /** Of the whole file, or of one node in it. */
  settings(node: unknown = this.source.root): Json | undefined {
    try {
      return this.read(node, this.root, [], undefined);
    } catch (error) {
      if (error instanceof LimitReached) return undefined;
      throw error;
    }
  }

  private fail(message: string, path: Path, node: unknown): undefined {
    if (this.faults.push({ message, path, range: rangeOf(node) }) >= MOST_PROBLEMS) throw new LimitReached();
  }

  /** Follows an alias, and counts the node against the limits. */
  private enter(given: unknown, path: Path, depth = path.length): unknown {
    const node = isAlias(given) ? this.targets.get(given) : given;
    this.size += NODE_COST + (isScalar(node) ? keyText(node).length : 0);
    if (depth <= DEEPEST_NESTING && this.size <= this.largest) return node;
    this.fail(
      depth > DEEPEST_NESTING
        ? TOO_DEEP
        : `With its aliases filled in, the file is larger than ${formatSize(this.largest)}`,
      [],
      given,
    );
    throw new LimitReached();
  }

  private read(given: unknown, schema: Schema, path: Path, key: unknown): Json | undefined {
    const node = this.enter(given, path);
    const shape = shapeOf(schema);
    if (isAlias(given) && !node) return this.fail(quoteFirst('*'), path, given);
    if (isMap(node)) return shape.keys || shape.values ? this.readMap(node, shape, path) : {};
    if (isSeq(node)) {
      const { items } = shape;
      return items
        ? node.items.map((item, index) => this.read(item, items, [...path, index], item) ?? null)
        : [];
    }
    // `~` is YAML's null, and also the user's home directory.
    const isText = isScalar(node) && (node.value !== null || (node.source !== '' && shape.text));
    return isText ? readScalar(node, shape) : this.readNothing(shape, path, key, node);
  }

  private readNothing(shape: Shape, path: Path, key: unknown, node: unknown): Json | undefined {
    if (shape.free) return null;
    // `do` may be left out, but a file that ends with it was cut short.
    const mayBeEmpty =
      !shape.text && !shape.choices && path.at(-1) !== 'do' && typeof path.at(-1) !== 'number';
    if (mayBeEmpty && shape.items) return [];
    if (mayBeEmpty && (shape.keys || shape.values)) return {};
    const what = typeof path.at(-1) === 'number' ? 'This list item' : `"${path.at(-1)}"`;
    const hint = isScalar(node) && node.comment ? `. ${quoteFirst('#')}` : '. Give it one, or remove it';
    return this.fail(`${what} has no value${hint}`, path, key);
  }

  private readMap(map: YAMLMap, shape: Shape, path: Path, depth = path.length): JsonObject {
    const merged = new Map<string, Json | undefined>();
    const own = new Map<string, Json | undefined>();
    const keyNodes = new Map<string, unknown>();
    for (const pair of map.items) {
      const typed = keyText(this.enter(pair.key, path));
      if (typed === '<<') {
        for (const item of isSeq(pair.value) ? pair.value.items : [pair.value]) {
          const other = this.enter(item, path, depth + 1);
          if (!isMap(other)) this.fail('"<<" takes the alias of a map', path, pair.key);
          const entries = isMap(other) ? Object.entries(this.readMap(other, shape, path, depth + 1)) : [];
          for (const [name, value] of entries) if (!merged.has(name)) merged.set(name, value);
        }
        continue;
      }
      const known = shape.values ? { name: typed, schema: shape.values } : shape.keys?.get(fold(typed));
      if (!known) {
        this.fail(this.explainUnknown(typed, pair, map, shape, path), [...path, typed], pair.key);
      } else if (keyNodes.has(known.name)) {
        const line = this.source.lineOf(keyNodes.get(known.name));
        this.fail(
          `${quoted(known.name)} is given twice; it is also on line ${line}`,
          [...path, known.name],
          pair.key,
        );
      } else {
        keyNodes.set(known.name, pair.key);
        own.set(known.name, this.read(pair.value, known.schema, [...path, known.name], pair.key));
      }
    }
    return Object.fromEntries([...merged, ...own]);
  }

  private explainUnknown(typed: string, pair: Pair, map: YAMLMap, shape: Shape, path: Path): string {
    const unknown = `Unknown key ${quoted(typed)}`;
    const names = [...shape.keys!.values()].map(({ name }) => name);
    if (map.flow && pair.value === null)
      return `${unknown}. Inside { } a comma ends the value, so put text that has one in quotes`;
    const here = path.filter((step) => typeof step === 'string').join('.');
    const places = placesOf(typed, this.root);
    const related = places.filter(
      (place) => `${place}.`.startsWith(`${here}.`) || here.startsWith(`${place}.`),
    );
    const synonym = names.find((name) => SYNONYMS[name]?.includes(fold(typed)));
    const meant = synonym ?? (places.length === 0 ? nearest(typed, names) : undefined);
    if (meant) return `${unknown}. Did you mean "${meant}"?`;
    const where = (related.length > 0 ? related : places)
      .toSorted((a, b) => Number(b === 'do') - Number(a === 'do'))
      .slice(0, 2)
      .map((place) => (place ? `under ${place}` : 'at the top level'));
    if (where.length > 0) return `${unknown} here. It belongs ${listOf(where, 'or')}`;
    return `${unknown}. The keys here are ${listOf(names, 'and')}`;
  }
}
