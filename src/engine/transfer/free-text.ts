/** Finds credentials in a script, prompt or comment. The text is a file's, so it must stay valid YAML. */
import { isCredential, SECRET_PATH, SECRET_WORDS } from './credentials.ts';

/** Between two arguments, in a line or a list. */
const GAP = String.raw`['"]?(?:,? {1,9}|\n {0,40}- )`;
/** A command goes on past a line's end after a backslash, or as a list of plain items. */
const IN_COMMAND = String.raw`(?:.|(?<=\\)\n|\n(?= *- (?!\{|\w+: )))`;
/** What ends neither a shell's word nor a YAML list's item. */
const IN_WORD = String.raw`[^\s"'\\;&|<>),\]}]`;

/** Credentials that show by their shape or their label. A `$VARIABLE` or `{{value}}` is none. */
const SHAPES = [
  /\b(?:whsec_|sk-|[sr]k_(?:live|test)_|xox[a-z]-|gh[pousr]_|github_pat_|glpat-|shpss_|gsk_|AIza)(?=[\w-]{0,200}\d)[\w-]{16,}/g,
  /(?<=\bAuthorization['"]?: {0,9}['"]?(?:Bearer|Basic|token) )[\w+/=.~-]{4,}/gi,
  new RegExp(
    String.raw`(?<=(?:${SECRET_WORDS})['"]?[:=] ?['"]?)(?![/.~])(?=[\w+/.~-]{0,200}\d)[\w+/=.~-]{12}[\w+/=.~!@#%^*?-]*`,
    'gi',
  ),
  /(?<=:\/\/[^\s/:@]{0,200}:)[^\s/@${}'"]+(?=@)/g,
  new RegExp(
    String.raw`(?<=\bcurl\b${IN_COMMAND}{0,500}[ '"](?:-u|--user)${GAP}['"]?[^\s:]{1,200}:)[^\s$\{}'"]*[^\s$\{}'",\]\\]`,
    'g',
  ),
  SECRET_PATH,
];

/** `NAME=value`, `name = "value"` or `--name value`. YAML may have escaped or doubled the quotes. */
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w-])(?=[\w-]{0,60}?(?:${SECRET_WORDS}|pass|pwd|key))(--[\w-]{1,80}(?:=|${GAP})|\w{1,80} ?= ?)` +
    String.raw`(?:(\\?"|''?)(?![\s,;+.)\]}'"])(.{1,500}?)(?<!\\)\2|(${IN_WORD}+))`,
  'gi',
);
const PATH = /^(?:\.{0,2}\/|~)|\.(?:json|txt|pem|key|env|ya?ml|csv)$/;

/** Whether it is the value itself, and not code that gets it or a word that happens to follow. */
function isLiteral(label: string, quote: string, value: string): boolean {
  if (value.length < 4 || value.includes('{{') || PATH.test(value)) return false;
  if ((quote.startsWith("'") ? /^\$[A-Z({]/ : /[$`]/).test(value)) return false;
  if (!label.includes('=')) return /\d/.test(value) && !/^-|=[^=]/.test(value);
  return quote !== '' || (/^(?:--.*|[A-Z\d_]+=)$/.test(label) && !/[([{]|\benv\./.test(value));
}

/** `hide` takes each credential, and gives what stands in its place. */
export function hideInFreeText(text: string, hide: (found: string) => string): string {
  const assigned = text.replace(
    ASSIGNMENT,
    (whole, label: string, quote: string = '', quoted: string | undefined, bare: string) => {
      const value = quoted ?? bare;
      return isLiteral(label, quote, value) && isCredential(/\w[\w-]*/.exec(label)![0], value)
        ? label + quote + hide(value) + quote
        : whole;
    },
  );
  return SHAPES.reduce((rest, shape) => rest.replace(shape, hide), assigned);
}
