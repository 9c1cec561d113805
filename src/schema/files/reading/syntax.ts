/** YAML's faults, in terms of what the author most likely did. */
import { isMap, isScalar, visit, type Document, type YAMLError } from 'yaml';
import type { Fault } from './source.ts';

const QUOTE_VALUE =
  'YAML reads an unquoted {{ as the start of a map. Put the whole text in quotes, as in "{{text}}"';
const BACKSLASH =
  "In double quotes a backslash starts an escape. Use single quotes, as in 'C:\\notes' or 'v\\d+'";
const INDENT =
  'This line is not indented like its neighbours. Keys of one level must start in the same column';
const NO_BREAK = /^ *(?:- )?(?:[\w-]+:)?\u00a0/;
const NO_BREAK_WORDS =
  'This line has a no-break space, as in text copied from a web page. Type a plain space in its place';
export const quoteFirst = (sign: string): string => `Text that starts with ${sign} must be put in quotes`;

function wordsFor({ code, message, pos: [at] }: YAMLError, text: string): string {
  const lineStart = text.lastIndexOf('\n', Math.max(at - 1, 0)) + 1;
  const line = /.*/.exec(text.slice(lineStart))![0];
  const unclosed = /Missing closing (.)|end with a (.)/.exec(message);
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return 'This line is indented with a tab. YAML takes only spaces';
  if (/^(?:<{7}|={7}|>{7})/m.test(text)) return 'The file holds an unresolved merge conflict';
  if (line.startsWith('```'))
    return 'This line is a Markdown code fence, not YAML. Remove it, and the one that closes it';
  if (NO_BREAK.test(line)) return NO_BREAK_WORDS;
  if (text.startsWith('{{', at)) return QUOTE_VALUE;
  if (code === 'BAD_DQ_ESCAPE') return BACKSLASH;
  if (/(?::|-) +\*/.test(line)) return quoteFirst('*');
  if (code === 'BAD_SCALAR_START' || code === 'TAG_RESOLVE_FAILED') return quoteFirst(text.charAt(at));
  if (unclosed) {
    const cut = text.slice(at).trim() === '' ? '. Is the file cut short?' : '';
    return `A closing ${unclosed[1] ?? unclosed[2]} is missing${cut}`;
  }
  if (code === 'BLOCK_AS_IMPLICIT_KEY' || code === 'BLOCK_IN_FLOW') {
    return /: .*:(?: |$)/.test(line)
      ? 'This line has a second ": ". Put the text in quotes, or start a new line for each key'
      : 'The next line is indented as if it belonged to this value. Line it up with its neighbours';
  }
  if (code === 'BAD_INDENT') return INDENT;
  if (code === 'MULTILINE_IMPLICIT_KEY' || message.startsWith('Implicit map keys'))
    return 'Expected "key: value" here, with a space after the colon. Is the line cut short or wrongly indented?';
  if (code === 'UNEXPECTED_TOKEN' && /["']\s*$/.test(text.slice(lineStart, at)))
    return 'Text goes on after its closing quote. Put the whole of it in the other kind of quotes';
  return `This is not valid YAML: ${message}`;
}

/** What YAML accepts, but reads as something that nobody means. */
function misreading(document: Document, text: string): Fault | undefined {
  let fault: Fault | undefined;
  visit(document, (_key, node) => {
    if (isMap(node) && node.range && text.startsWith('{{', node.range[0]))
      fault = { message: QUOTE_VALUE, range: node.range };
    if (isScalar(node) && node.range && /^"[a-z]:\\[^\\]/i.test(text.slice(node.range[0], node.range[0] + 5)))
      fault = { message: BACKSLASH, range: node.range };
    if (isScalar(node) && node.range && node.type === 'PLAIN' && NO_BREAK.test(node.source ?? ''))
      fault = { message: NO_BREAK_WORDS, range: node.range };
    return fault && visit.BREAK;
  });
  return fault;
}

export function syntaxFault(document: Document, text: string): Fault | undefined {
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  const misread = misreading(document, text);
  if (!error) return misread;
  const lineEnd = text.indexOf('\n', error.pos[0]);
  if (misread && (lineEnd < 0 || misread.range[0] <= lineEnd)) return misread;
  // A fault at the very end is shown on the last line that has text.
  const from = Math.min(error.pos[0], Math.max(text.trimEnd().length - 1, 0));
  return { message: wordsFor(error, text), range: [from, Math.max(from + 1, error.pos[1])] };
}
