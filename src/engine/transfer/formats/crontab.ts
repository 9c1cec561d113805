/** A crontab, with cron's own meaning of each line. */
import { createHash } from 'node:crypto';
import { idFromName } from '../../../schema/identity.ts';
import type { JsonObject } from '../../../schema/json.ts';
import { asTemplate } from '../../../schema/template.ts';
import { quoted, shorten } from '../../../schema/words.ts';
import { converted, MOST_ENTRIES, type Entry, type Reading } from '../entry.ts';
import { refuse } from '../fields.ts';

/** Each job gets a copy of them. */
const MOST_VARIABLES = 200;
const VARIABLE = /^([A-Za-z_]\w*)\s*=(.*)$/;
/** A dash in front only keeps a job out of the system log. */
const JOB = /^-?(@[a-z]+|[\d*]\S*(?:\s+\S+){4})\s+(\S.*)$/i;
const SYSTEM_FILE = /\/etc\/crontab$|\/cron\.d\/[^/]+$/;
const HEADING = /\bm\s+h\s+dom\b|^[\W_]*$|\* +\* +\*|^\(|DO NOT EDIT/i;
/** Settings of cron itself that have no match here. */
const UNCARRIED: Record<string, string> = {
  MAILTO: 'MAILTO is not carried over: output goes to history, and a failure shows a notice',
  RANDOM_DELAY: 'RANDOM_DELAY is not carried over: it starts on time',
};
const CRONS_OWN = new Set([
  ...Object.keys(UNCARRIED),
  'MAILFROM',
  'CRON_TZ',
  'CONTENT_TYPE',
  'CONTENT_TRANSFER_ENCODING',
]);

export const isCrontabLine = (line: string): boolean => JOB.test(line.trim());

/** An unescaped `%` ends the command. What follows is its input, with a line break for each further one. */
function splitInput(line: string): { command: string; input: string | undefined } {
  const [command, ...lines] = line
    .replaceAll(/\\.|%/g, (sign) => ({ '%': '\n', '\\%': '%' })[sign] ?? sign)
    .split('\n');
  const input = lines.join('\n');
  return { command: command!.trimEnd(), input: input ? input.replace(/\n?$/, '\n') : undefined };
}

function triggerOf(times: string, timezone: string | undefined): JsonObject {
  if (/^@reboot$/i.test(times)) return { app: { events: 'started' } };
  const fields = times.toLowerCase().replace('@midnight', '@daily').split(/\s+/);
  const days = [fields[2], fields[4]];
  // In cron, both day fields must hold if one starts with a star, as a step does. Our `+` says the same.
  if (!days.includes('*') && days.some((field) => field?.startsWith('*'))) fields[4] = `+${fields[4]}`;
  return { schedule: { cron: fields.join(' '), timezone: timezone || undefined } };
}

function actionOf(line: string, variables: Map<string, string>): JsonObject {
  const { command, input } = splitInput(line);
  if (!command) refuse('It has no command before the %');
  if (/^[*?]\s/.test(command)) refuse('It has more than five time fields');
  if (command.startsWith('-')) refuse(`Cron's option ${command.split(/\s/)[0]} has no match here. Remove it`);
  const script = asTemplate(command);
  const shell = variables.get('SHELL') || '/bin/sh';
  const env = [...variables]
    .filter(([name]) => !CRONS_OWN.has(name))
    .map(([name, value]) => [name, asTemplate(value)]);
  return {
    // Cron's shell goes on after an error, and ours stops unless it is told not to.
    ...(/^(?:\/usr)?\/bin\/sh$/.test(shell)
      ? { shell: `set +e\n${script}\n` }
      : { command: [asTemplate(shell), '-c', script] }),
    stdin: input && asTemplate(input),
    cwd: asTemplate(variables.get('HOME') || '~'),
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
  };
}

/** The command up to its options and quoted text, which may hold a password. */
function nameOf(command: string): string {
  const work = command.replace(/^(?:cd\s+\S+\s*(?:&&|;)\s*|\w+=\S*\s+)+/, '').replace(/^["']/, '');
  const words = work
    .split(/\s-|["'|;&<>%$`]|\s\d>|\S+:\/\//)[0]!
    .trim()
    .split(/\s+/);
  return (
    shorten(
      words
        .slice(0, 3)
        .map((word) => word.replace(/^.*\/(?=.)/, ''))
        .join(' '),
      40,
    ) || 'Cron job'
  );
}

function readJob(line: string, hasUsers: boolean, variables: Map<string, string>, comment: string[]): Entry {
  const [, times = '', rest = ''] = JOB.exec(line)!;
  const [, user, command = ''] = hasUsers ? /^(\S+)\s*(.*)/.exec(rest)! : [rest, undefined, rest];
  const name = nameOf(command);
  // By its command alone, so that a line that moves or gets other times is still the same job.
  const id = `${idFromName(name)}-${createHash('sha256').update(command).digest('hex').slice(0, 6)}`;
  const convert = (notes: string[]): JsonObject => {
    const when = triggerOf(times, variables.get('CRON_TZ'));
    if (user) notes.push(`It runs as you, not as ${user}`);
    if (when.app)
      notes.push('It runs when Unprompted starts, which can be more often than the computer does');
    if (process.platform === 'win32')
      notes.push('On Windows its command runs in PowerShell, so it may need rewriting');
    for (const [variable, note] of Object.entries(UNCARRIED)) if (variables.get(variable)) notes.push(note);
    return {
      description: comment.join('\n') || undefined,
      when,
      do: actionOf(command, variables),
      // Cron makes up no missed run, waits for no earlier one, and ends none.
      queue: { missed: 'skip', overlap: true },
      limits: { timeout: '1d' },
    };
  };
  return { ...converted(name, convert, id), secretsOf: 'cron' };
}

export function readCrontab(path: string, text: string): Reading {
  const lines = text.split('\n').map((line) => line.trim());
  // The system's crontabs name a user before each command.
  const hasUsers =
    SYSTEM_FILE.test(path) ||
    lines.some((line) => /^(?:root|www-data|nobody)\s+\S/.test(JOB.exec(line)?.[2] ?? ''));
  const variables = new Map<string, string>();
  const entries: Entry[] = [];
  let comment: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('#')) {
      const words = line.replace(/^#+\s*/, '');
      if (HEADING.test(words) || isCrontabLine(words)) comment = [];
      else comment.push(words);
      continue;
    }
    const [, variable, value = ''] = VARIABLE.exec(line) ?? [];
    if (variable) variables.set(variable, value.trim().replace(/^(["'])(.*)\1$/, '$2'));
    else if (isCrontabLine(line)) entries.push(readJob(line, hasUsers, variables, comment));
    else if (line) {
      const cause = `${quoted(line)} is neither NAME=value nor five time fields and a command`;
      entries.push({ kind: 'automation', name: `Line ${index + 1}`, notes: [cause] });
    }
    if (variables.size > MOST_VARIABLES) refuse(`it sets more than ${MOST_VARIABLES} variables`);
    if (entries.length > MOST_ENTRIES) break;
    comment = [];
  }
  const notes = entries.some((entry) => entry.text)
    ? ['Cron goes on running these too, until you remove them with "crontab -e"']
    : [];
  return { format: 'a crontab', entries, notes };
}
