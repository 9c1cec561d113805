/** Tells an imported file's format by its content. The name only settles doubts, since standard input has none. */
import { isMap, isSeq } from 'yaml';
import { messageOf, UserError } from '../../schema/errors.ts';
import { formatSize, MB } from '../../schema/units.ts';
import { ImportedDocument } from './document.ts';
import { MOST_ENTRIES, type Destination, type Reading } from './entry.ts';
import { refuse } from './fields.ts';
import { isCrontabLine, readCrontab } from './formats/crontab.ts';
import { readOpenClicky } from './formats/openclicky.ts';
import { OSAURUS_SECTIONS, readOsaurus } from './formats/osaurus.ts';
import { readExport, readOneAutomation } from './formats/unprompted.ts';
import { readVsCode } from './formats/vscode.ts';

const LARGEST_FILE = 16 * MB;
const UNKNOWN =
  "it holds no automations. Import reads an export or automation file of Unprompted, an Osaurus export, OpenClicky's automations.json, a VS Code .automation.md and a crontab";

/** A JSON error gives its position, or else quotes the ten characters on each side. Negative if it does neither. */
function positionIn(text: string, message: string): number {
  const near = /, \.{3}"(.*)"(?:\.{3})? is not valid JSON$/s.exec(message)?.[1];
  return near ? text.indexOf(near) + 10 : Number(/position (\d+)/.exec(message)?.[1] ?? -1);
}

/** The YAML reader takes JSON too, but would read a slip in it as something else. */
function checkJson(text: string): void {
  try {
    JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const position = positionIn(text, message);
    const line = position < 0 ? '' : `line ${text.slice(0, position).split('\n').length}: `;
    refuse(`${line}it is not valid JSON: ${message.replace(/(?:, (?:\.{3})?"| in JSON at ).*/s, '')}`);
  }
}

function readStructured(name: string, text: string, destination: Destination): Reading {
  if (/\.json$/i.test(name)) checkJson(text);
  const document = new ImportedDocument(text);
  const { root } = document.source;
  if (document.named('when', 'do').length > 0) return readOneAutomation(name, document);
  const automations = isSeq(root) ? root : document.named('automations')[0]?.value;
  if (document.named('unprompted').length > 0 || isMap(automations)) return readExport(document);
  const has = (...keys: string[]): boolean =>
    isSeq(automations) &&
    automations.items.some((item) => keys.some((key) => document.peek(item, key) !== undefined));
  if (has('when') && !isSeq(root)) return readExport(document);
  if (
    isSeq(root) ||
    document.named('schemaVersion').length > 0 ||
    (has('schedule', 'prompt') && !has('source'))
  )
    return readOpenClicky(document, automations, destination);
  return document.named(...OSAURUS_SECTIONS).length > 0
    ? readOsaurus(document, destination)
    : refuse(UNKNOWN);
}

/** The path may be another system's, from a remote command line. */
const nameOf = (path: string): string => path.replace(/^.*[/\\]/, '');

function readAny(path: string, text: string, destination: Destination): Reading {
  const name = nameOf(path);
  if (text.length > LARGEST_FILE) refuse(`it is larger than ${formatSize(LARGEST_FILE)}`);
  if (text.trim() === '') refuse('it is empty');
  if (text.includes('\0')) refuse('it is not text saved as UTF-8');
  if (/\.(?:ya?ml|json)$/i.test(name)) return readStructured(name, text, destination);
  if (/\.md$/i.test(name) || (/^\s*---/.test(text) && /^schedule:/im.test(text)))
    return readVsCode(name, text, destination);
  const isStructured =
    /^\s*[[{]/.test(text) || /^(?:automations|schedules|watchers|events|when) *:/im.test(text);
  if (isStructured) return readStructured(name, text, destination);
  return /cron/i.test(name) || text.split('\n').some(isCrontabLine)
    ? readCrontab(path, text)
    : refuse(UNKNOWN);
}

export function readImport(path: string, given: string, destination: Destination): Reading {
  try {
    const reading = readAny(path, given.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n'), destination);
    if (reading.entries.length > MOST_ENTRIES)
      refuse(`it has more than ${MOST_ENTRIES.toLocaleString('en')} entries. Split it`);
    if (reading.entries.length === 0) reading.notes.push('The file holds nothing to import');
    return reading;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const file = path === '-' ? 'The input' : nameOf(path);
    throw new UserError(
      `${file} can't be imported${error.message.startsWith('line ') ? ',' : ':'} ${error.message}`,
    );
  }
}
