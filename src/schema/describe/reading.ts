import type { JsonObject } from '../json.ts';
import { BARE_ADDRESS, URL_PATTERN, withScheme } from './addresses.ts';

/** Fills the place of what has been read, so that positions stay the same. */
export const TAKEN = '\uE000';
/** Hides URLs, quotations and code, whose words are not about the automation. */
export const VERBATIM = '\uE001';

const AS_WRITTEN = `\`[^\`]+\`|"[^"]+"|“[^”]+”|${URL_PATTERN.source}`;
const VERBATIM_TEXT = new RegExp(`${AS_WRITTEN}|(${BARE_ADDRESS})`, 'gi');
const LETTER = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}]`;

/** The verbs that tasks usually start with. One ends the phrase before it, as a comma would. */
export const TASK_VERB =
  '(?:please|check|tell|notify|alert|let|remind|run|list|show|give|send|find|get|fetch|look|read|write|summari[sz]e|describe|review|rename|move|delete|sort|translate|make|create|draft)';

/** Whole words in any letter case. Unlike `\b` it knows accents, and scripts that have no spaces. */
export function words(source: string): RegExp {
  const edge = `(?:(?<!${LETTER})|(?!${LETTER}))`;
  return new RegExp(`${edge}(?:${source})${edge}`, 'idu');
}

export interface Span {
  start: number;
  end: number;
  text: string;
  /** Named groups, as they were written. */
  groups: Record<string, string | undefined>;
}

/** A description, from which each reader takes the words that it understands. What is left is the task. */
export class Reading {
  readonly text: string;
  /** As long as `text`. */
  rest: string;
  readonly settings: JsonObject = {};
  readonly notUnderstood: string[] = [];
  readonly assumed: string[] = [];
  /** A task that the notify rule implies, for a description that names no other. */
  implied: { name: string; task: string } | undefined;
  /** Where the words of a notify rule such as "tell me if it changes" end. */
  ruleEnd: number | undefined;

  constructor(
    description: string,
    readonly now: number,
    readonly locale: string,
  ) {
    this.text = description
      .replace(/[０-９：]/g, (wide) => wide.normalize('NFKC'))
      .replace(/[\uE000\uE001\s]+/g, (space) => (space === '\u00a0' || space === '\u202f' ? space : ' '))
      .trim();
    this.rest = this.text.replace(VERBATIM_TEXT, (hidden) => VERBATIM.repeat(hidden.length));
  }

  span(start: number, end: number): Span {
    return { start, end, text: this.text.slice(start, end), groups: {} };
  }

  find(source: string): Span | undefined {
    const match = words(source).exec(this.rest);
    if (!match) return undefined;
    const groups = Object.entries(match.indices!.groups ?? {}).map(([name, at]) => [
      name,
      at && this.text.slice(...at),
    ]);
    return { ...this.span(match.index, match.index + match[0].length), groups: Object.fromEntries(groups) };
  }

  take(what: string | Span): Span | undefined {
    const span = typeof what === 'string' ? this.find(what) : what;
    if (span)
      this.rest =
        this.rest.slice(0, span.start) + TAKEN.repeat(span.end - span.start) + this.rest.slice(span.end);
    return span;
  }

  /** Whether nothing but punctuation parts it from the start of the text, or from words that were taken. */
  adjoins({ start, end }: Span): boolean {
    return /(?:^|\uE000)[ ,]*$/.test(this.rest.slice(0, start)) || /^[ ,]*\uE000/.test(this.rest.slice(end));
  }

  giveBack({ start, end, text }: Span): void {
    this.rest = this.rest.slice(0, start) + text + this.rest.slice(end);
  }

  /** Takes words that could not be used, and says so. */
  refuse(what: string | Span, why?: string): Span | undefined {
    const span = this.take(what);
    if (span) this.notUnderstood.push(span.text.trim() + (why ? ` (${why})` : ''));
    return span;
  }

  /** Gives each address in `text` its scheme, and says so. */
  withAddresses(text: string): string {
    return text.replace(VERBATIM_TEXT, (written, bare: string | undefined) => {
      if (!bare) return written;
      this.assumed.push(`"${bare}" is the address ${withScheme(bare)}`);
      return withScheme(bare);
    });
  }

  /** The stretches that nobody has taken. */
  pieces(): string[] {
    return [...this.rest.matchAll(/[^\uE000]+/g)].map(({ 0: piece, index }) =>
      this.text.slice(index, index + piece.length),
    );
  }
}
