import type { Command } from 'commander';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import type { Entry, RunDetail } from '../../schema/run.ts';
import { printValue } from '../../schema/template.ts';
import { withEngine } from '../session.ts';
import { answer, facts, inert, paint, paintDiff } from '../output.ts';
import { runNamed } from '../run-ids.ts';
import { localTime, remarkOf, STATUS_COLOURS, statusOf, summaryOf } from '../run-words.ts';
import { STATE_WORDS } from './list.ts';

function transcriptOf(entries: Entry[]): string[] {
  const text = entries.map((entry) => {
    if (entry.type === 'output') return inert(entry.text);
    if (entry.type === 'message') return `${paint('bold', `${entry.role}:`)} ${inert(entry.text)}\n`;
    const remark = remarkOf(entry);
    return remark === undefined ? '' : `${paint('dim', remark)}\n`;
  });
  return entries.length > 0 ? ['', text.join('').trimEnd()] : [];
}

async function showRun(
  api: EngineApi,
  { run, event, entries, name }: RunDetail,
  command: Command,
): Promise<void> {
  const files = entries.some(({ type }) => type === 'file') ? await api.changedFiles(run.id) : [];
  await answer(command, { ...run, event, entries, files }, () => [
    ...facts([
      ['Run', `${run.id} of ${name}`],
      ['Status', `${statusOf(run)}${run.reason ? ` (${run.reason})` : ''}`, STATUS_COLOURS[run.status]],
      ['Why', run.detail],
      ['Error', run.error, 'red'],
      ['Event', printValue(event.text)],
      ['Scheduled', localTime(run.scheduled_for)],
      ['Started', localTime(run.started_at)],
      ['Finished', localTime(run.finished_at)],
      ['Model', run.model],
      ['Tokens', run.tokens],
      ['Computer', run.computer],
      ['Notice', run.notify_reason && `${run.notified ? 'yes' : 'no'}: ${run.notify_reason}`],
      ['Result', printValue(run.result)],
    ]),
    ...transcriptOf(entries),
    ...files.flatMap(({ path, change, diff }) => [
      '',
      paint('bold', `${change} ${path}`),
      ...paintDiff(diff ?? ''),
    ]),
  ]);
  if (run.unread) await api.markRead([run.id]);
}

async function showAutomation(api: EngineApi, id: string, command: Command): Promise<void> {
  const row = await api.show(id);
  const last = row.last_run;
  await answer(command, row, () => [
    ...facts([
      ['Name', row.name, 'bold'],
      ['Does', row.sentence],
      ['State', ...STATE_WORDS[row.state]],
      ['Trigger', row.status],
      ['Problem', row.problem, 'yellow'],
      [
        'Proposal',
        row.proposal ? `A change waits. See it with: unprompted approve ${row.id} --show` : null,
        'yellow',
      ],
      ['Next run', localTime(row.next_run)],
      ['Last run', last && `${localTime(last.finished_at)} ${statusOf(last)} ${summaryOf(last)}`],
      ['URL', row.url],
      ['File', row.file],
    ]),
    '',
    inert(row.text.trimEnd()),
  ]);
}

export function addShow(program: Command): void {
  program
    .command('show <id>')
    .description('show an automation, or a run with its transcript and changed files')
    .action((id: string, _options, command: Command) =>
      withEngine(command, async (api) => {
        const run = await runNamed(api, id);
        await (run ? showRun(api, run, command) : showAutomation(api, id, command));
      }),
    );
}
