/** YAML text, parsed once, that can say where each setting stands. */
import {
  Composer,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  type CST,
  type Document,
  type Node,
} from 'yaml';
import { fold } from '../../nearest.ts';
import type { Finding, Path, Problem } from '../../problem.ts';
import { syntaxFault } from './syntax.ts';

export const DEEPEST_NESTING = 64;
export const TOO_DEEP = `The settings are nested more than ${DEEPEST_NESTING} levels deep`;

const MOST_TOKENS = 200_000;

/** A fault at these offsets in the text. */
export interface Fault {
  message: string;
  path?: Path;
  range: readonly [number, number, ...number[]];
}

export const rangeOf = (node: unknown): Fault['range'] => (isNode(node) && node.range) || [0, 0];
export const keyText = (key: unknown): string => (isScalar(key) ? (key.source ?? String(key.value)) : '');

export class YamlSource {
  readonly text: string;
  root: Node | null = null;
  /** The first fault of syntax. Those after it mostly follow from it. */
  fault: Fault | undefined;
  private readonly lines = new LineCounter();

  constructor(text: string, mostTokens = MOST_TOKENS) {
    this.text = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    const [document, ...others] = this.parse(mostTokens);
    if (!document) return;
    this.root = document.contents;
    const second = others.find(({ contents }) => contents && !(isScalar(contents) && contents.source === ''));
    this.fault = syntaxFault(document, this.text);
    if (!second) return;
    const message = 'A second document starts here, but a file holds only one. Move it to a file of its own';
    this.fault ??= { message, range: [second.range![0], second.range![0] + 3] };
  }

  /** Feeds the parser by hand, so that endless nesting or lists are refused before they cost time or stack. */
  private parse(mostTokens: number): Document[] {
    const parser = new Parser(this.lines.addNewLine);
    const tokens: CST.Token[] = [];
    this.lines.addNewLine(0);
    let count = 0;
    for (const lexeme of new Lexer().lex(this.text)) {
      tokens.push(...parser.next(lexeme));
      const isTooDeep = parser.stack.length > DEEPEST_NESTING + 2;
      if (!isTooDeep && ++count <= mostTokens) continue;
      const tooMany = `The file has more than ${mostTokens.toLocaleString('en')} keys, values and signs. Split it, or keep data in a file of its own`;
      this.fault = { message: isTooDeep ? TOO_DEEP : tooMany, range: [parser.offset, parser.offset] };
      return [];
    }
    tokens.push(...parser.end());
    // The library's own search for repeated keys takes quadratic time.
    return [...new Composer({ uniqueKeys: false }).compose(tokens, true, this.text.length)];
  }

  lineOf(node: unknown): number {
    return this.lines.linePos(rangeOf(node)[0]).line;
  }

  problemOf({ message, path = [], range: [from, to] }: Fault): Problem {
    const start = this.lines.linePos(from);
    const end = this.lines.linePos(from + this.text.slice(from, to).trimEnd().length);
    return { message, path, line: start.line, column: start.col, endLine: end.line, endColumn: end.col };
  }

  /** Points at a value on one line, and otherwise at the last key of the path that the text has. */
  locate(finding: Finding): Problem {
    let node: unknown = this.root;
    let label: unknown;
    for (const step of finding.path) {
      if (typeof step === 'number') {
        // A lone value stands for a list of one.
        if (isSeq(node) && node.items[step]) label = node = node.items[step];
        continue;
      }
      const pairs = isMap(node) ? node.items : [];
      const pair =
        pairs.find(({ key }) => keyText(key) === step) ??
        pairs.find(({ key }) => fold(keyText(key)) === fold(step));
      if (!pair) break;
      [label, node] = [pair.key, pair.value];
    }
    const [from, to] = rangeOf(isScalar(node) && node.source ? node : (label ?? node));
    const lineEnd = this.text.indexOf('\n', from);
    return {
      ...finding,
      ...this.problemOf({ ...finding, range: [from, lineEnd < 0 ? to : Math.min(to, lineEnd)] }),
    };
  }
}
