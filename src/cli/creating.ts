import type { Command } from 'commander';
import { isMap, parseDocument, stringify } from 'yaml';
import { UserError } from '../schema/errors.ts';
import { IDEAS } from '../schema/ideas.ts';
import type { Draft } from '../schema/rpc/authoring.ts';
import type { EngineApi } from '../schema/rpc/engine.ts';
import { canAsk, confirm, startedByRun } from './ask.ts';
import { NO_ENGINE, scopeFor, withEngine } from './session.ts';
import { automationFrom, type Flags } from './flags-to-automation.ts';
import { globalsOf } from './options.ts';
import { answer, facts, inert, print, printNote } from './output.ts';
import { localTime } from './run-words.ts';

export interface Options extends Flags {
  id?: string;
  idea?: string;
  copy?: string;
  dryRun?: boolean;
  yes?: boolean;
}

const draftOf = (text: string, more: Partial<Draft> = {}): Draft => ({
  text,
  library: [],
  notUnderstood: [],
  assumed: [],
  model: null,
  ...more,
});

/** Text that is no YAML map stays as it is, for the check to explain. */
function named(text: string, name: string): string {
  const document = parseDocument(text);
  if (document.errors.length > 0 || !isMap(document.contents)) return text;
  document.set('name', name);
  return document.toString({ lineWidth: 0 });
}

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
  if (copy) {
    const { text, name } = await api.show(copy);
    return draftOf(named(text, `${name} copy`));
  }
  if (!idea) return undefined;
  const found = IDEAS.find(({ id }) => id === idea);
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
  const draft = await startingPoint(api, description, options, scope);
  if (!draft) return draftOf(stringify(automationFrom(flags), { lineWidth: 0 }));
  const stray = Object.keys(flags).find((flag) => flag !== 'name');
  if (stray) throw new UserError(`--${stray} does not go with a description, --idea or --copy`, 'usage');
  return flags.name === undefined ? draft : { ...draft, text: named(draft.text, flags.name) };
}

export async function create(description: string, options: Options, command: Command): Promise<void> {
  const scope = scopeFor(command);
  const draft = await withEngine(command, (api) => draftFor(api, description, options, scope));
  const { text, library, notUnderstood } = draft;
  for (const assumed of draft.assumed) printNote(assumed, 'dim');
  for (const part of notUnderstood) printNote(`Not understood: ${part}`, 'yellow');
  const files = [
    text.trimEnd(),
    ...library.map((file) => `\n# ${file.kind} ${file.id}\n${file.text.trimEnd()}`),
  ].map(inert);
  if (options.dryRun) {
    const problems = await withEngine(command, (api) => api.checkDraft({ scope, text, library }));
    for (const { line, message } of problems) printNote(`Line ${line}: ${message}`, 'yellow');
    return answer(command, draft, () => files);
  }
  if (description) {
    if (!globalsOf(command).json) print(...files, '');
    const needsALook = notUnderstood.length > 0 || draft.model !== null;
    if (needsALook && !options.yes && !canAsk())
      throw new UserError('Nothing was saved. Check the draft, then add --yes to save it');
    if (!(await confirm('Save it?', options.yes))) return answer(command, draft, () => 'Nothing was saved');
  }
  const request = { scope, id: options.id, text, library };
  const row = await withEngine(command, async (api, { engine }) => {
    const saved = await (startedByRun() ? api.propose(request) : api.save(request));
    if (engine.owner === 'brief' && !globalsOf(command).json) printNote(NO_ENGINE, 'dim');
    return saved;
  });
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
