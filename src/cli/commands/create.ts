import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import type { Draft } from '../../schema/rpc/authoring.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { canAsk, confirm, startedByRun } from '../ask.ts';
import { scopeFor, withEngine } from '../session.ts';
import { automationFrom, type Flags } from '../flags-to-automation.ts';
import { assignment, collect, globalsOf } from '../options.ts';
import { answer, facts, inert, print, printNote } from '../output.ts';
import { localTime } from '../run-words.ts';
import { table } from '../table.ts';

interface Options extends Flags {
  id?: string;
  idea?: string;
  copy?: string;
  dryRun?: boolean;
  yes?: boolean;
}

const ideas = async (): Promise<(typeof import('../../schema/ideas.ts'))['IDEAS']> =>
  (await import('../../schema/ideas.ts')).IDEAS;

const draftOf = (text: string, more: Partial<Draft> = {}): Draft => ({
  text,
  library: [],
  notUnderstood: [],
  assumed: [],
  model: null,
  ...more,
});

async function startingPoint(
  api: EngineApi,
  description: string,
  { idea, copy }: Options,
  scope: string,
): Promise<Draft | undefined> {
  if ([description, idea, copy].filter(Boolean).length > 1)
    throw new UserError('Give only one of a description, --idea and --copy', 'usage');
  if (description)
    return api.describe({ description, scope, locale: Intl.DateTimeFormat().resolvedOptions().locale });
  if (copy) return draftOf((await api.show(copy)).text);
  if (!idea) return undefined;
  const found = (await ideas()).find(({ id }) => id === idea);
  if (!found) throw new UserError(`There is no idea "${idea}". List them with: unprompted ideas`, 'usage');
  return draftOf(found.text, { library: found.library ?? [], assumed: found.adjust ? [found.adjust] : [] });
}

async function draftFor(
  api: EngineApi,
  description: string,
  options: Options,
  scope: string,
): Promise<Draft> {
  const { id: _id, idea: _idea, copy: _copy, dryRun: _dryRun, yes: _yes, ...flags } = options;
  const { parseDocument, stringify } = await import('yaml');
  const draft = await startingPoint(api, description, options, scope);
  if (!draft) return draftOf(stringify(automationFrom(flags), { lineWidth: 0 }));
  const stray = Object.keys(flags).find((flag) => flag !== 'name');
  if (stray) throw new UserError(`--${stray} does not go with a description, --idea or --copy`, 'usage');
  if (flags.name === undefined) return draft;
  const document = parseDocument(draft.text);
  document.set('name', flags.name);
  return { ...draft, text: document.toString({ lineWidth: 0 }) };
}

async function create(
  api: EngineApi,
  description: string,
  options: Options,
  command: Command,
): Promise<void> {
  const scope = scopeFor(command);
  const draft = await draftFor(api, description, options, scope);
  const { text, library, notUnderstood } = draft;
  for (const assumed of draft.assumed) printNote(assumed, 'dim');
  for (const part of notUnderstood) printNote(`Not understood: ${part}`, 'yellow');
  const files = [
    text.trimEnd(),
    ...library.map((file) => `\n# ${file.kind} ${file.id}\n${file.text.trimEnd()}`),
  ].map(inert);
  if (options.dryRun) return answer(command, draft, () => files);
  if (description) {
    if (!globalsOf(command).json) print(...files, '');
    const needsALook = notUnderstood.length > 0 || draft.model !== null;
    if (needsALook && !options.yes && !canAsk())
      throw new UserError('Nothing was saved. Check the draft, then add --yes to save it');
    if (!(await confirm('Save it?', options.yes))) return answer(command, draft, () => 'Nothing was saved');
  }
  const request = { scope, id: options.id, text, library };
  const row = await (startedByRun() ? api.propose(request) : api.save(request));
  await answer(command, row, () =>
    facts([
      ['Created', row.id, 'bold'],
      ['Does', row.sentence],
      ['Next run', localTime(row.next_run)],
      ['URL', row.url],
      ['File', row.file],
      ['Problem', row.problem, 'yellow'],
    ]),
  );
}

export function addCreate(program: Command): void {
  program
    .command('create [description...]')
    .description(
      'create an automation from a description or from flags; in the home, unless --workspace is given',
    )
    .option('--name <name>', 'its name')
    .option('--id <id>', "its file's name (default: from the name)")
    .option('--idea <id>', 'start from one of "unprompted ideas"')
    .option('--copy <id>', 'start from another automation')
    .option('--dry-run', 'print the file and save nothing')
    .option('-y, --yes', 'save a described automation without asking')
    .optionsGroup('When:')
    .option('--schedule <kind>', 'once, hourly, daily, weekdays, weekly, monthly or yearly')
    .option('--at <time>', 'a time of day; for hourly, a minute')
    .option('--on <days>', 'weekdays, a day of the month, MM-DD, or for once a date')
    .option('--zone <zone>', "a time zone (default: this machine's)")
    .option('--every <duration>', 'at intervals, such as "1h 30m"; also how often a feed or page is checked')
    .option('--cron <pattern>', 'on a cron pattern')
    .option('--once <time>', 'once, such as "2027-01-31 09:00"')
    .option('--folder <path>', 'when files in this folder change')
    .option('--recursive', 'its subfolders too')
    .option('--include <glob>', 'only these files; repeatable', collect)
    .option('--settle <tier>', 'how long the folder must be quiet')
    .option('--webhook [provider]', 'when a webhook is delivered')
    .option('--feed <url>', 'when this feed has a new item; repeatable', collect)
    .option('--page <url>', 'when this page changes')
    .option('--stream <url>', 'on each server-sent event')
    .option('--after <id>', 'after this automation has run')
    .optionsGroup('Do:')
    .option('--prompt <text>', 'ask a model, or instruct an agent')
    .option('--agent [name]', 'give the prompt to an agent')
    .option('--model <model>', 'such as ollama/qwen3')
    .option('--tool <tool>', 'a tool for the agent; repeatable', collect)
    .option('--command <line>', 'run a program')
    .option('--shell <script>', 'run a shell script')
    .option('--workflow <id>', 'run a workflow')
    .option('--input <name=value>', "a workflow's input; repeatable", assignment)
    .optionsGroup('Notify:')
    .option('--notify <rule>', 'always, on_change, on_failure, never, available or significant')
    .option('--below <amount>', 'when the price is below this')
    .option('--above <amount>', 'when the price is above this')
    .option('--currency <code>', 'such as EUR')
    .action((words: string[], options: Options, command: Command) =>
      withEngine(command, (api) => create(api, words.join(' '), options, command)),
    );

  program
    .command('ideas')
    .description('list the ready-made automations')
    .action(async (_options, command: Command) => {
      const all = await ideas();
      await answer(command, all, () =>
        table(
          ['idea', 'what it does'],
          all.map(({ id, summary }) => [id, summary]),
        ),
      );
    });
}
