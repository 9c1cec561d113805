import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import { splitKey } from '../../schema/identity.ts';
import type { Approval, AutomationRow } from '../../schema/rpc/automations.ts';
import type { EngineApi } from '../../schema/rpc/engine.ts';
import { confirm, startedByRun } from '../ask.ts';
import { withEngine } from '../session.ts';
import { globalsOf, refuseUnlessOneOf } from '../options.ts';
import { answer, diffOf, facts, inert, print } from '../output.ts';

interface Options {
  all?: boolean;
  show?: boolean;
  yes?: boolean;
}

async function wordsOf(approval: Approval): Promise<string[]> {
  const changed = approval.files.filter(({ before, after }) => before !== after);
  const diffs = await Promise.all(
    changed.map(({ path, before, after }) => diffOf(path, before ?? '', after ?? '')),
  );
  return [
    ...diffs.flatMap((lines) => [...lines, '']),
    ...facts([
      ['Name', approval.name, 'bold'],
      ['Does', approval.sentence],
      ['Secrets', approval.secrets.join(', '), 'yellow'],
      ['Models', approval.models.join(', ')],
      ['Hosts', approval.hosts.join(', '), 'yellow'],
      ['Folders', approval.folders.join('\n'), 'yellow'],
      ['Tools', approval.tools.join(', '), 'yellow'],
    ]),
  ];
}

async function waitingOf(api: EngineApi, ids: string[]): Promise<Approval[]> {
  const waits = ({ state, proposal }: AutomationRow): boolean => state === 'needs_approval' || proposal;
  const refs = ids.length > 0 ? ids : (await api.list()).filter(waits).map(({ key }) => key);
  const approvals = await Promise.all(refs.map((ref) => api.approvalFor(ref)));
  return approvals.filter((approval) => approval !== null);
}

async function approve(ids: string[], { all, show, yes }: Options, command: Command): Promise<void> {
  refuseUnlessOneOf(ids.length > 0, all, command);
  const waiting = await withEngine(command, (api) => waitingOf(api, ids));
  const conclude = (approved: boolean, words: string[]): Promise<void> => {
    const results = waiting.map((approval) => ({ ...approval, approved }));
    return answer(command, ids.length === 1 ? (results[0] ?? { approved }) : results, () => words.map(inert));
  };
  if (waiting.length === 0) return conclude(true, ['Nothing waits for approval']);
  if (!show && startedByRun())
    throw new UserError('A run cannot approve anything. Approve it yourself, in the editor or a terminal');
  if (!globalsOf(command).json) for (const approval of waiting) print(...(await wordsOf(approval)), '');
  if (show) return conclude(false, []);
  const what = waiting.length > 1 ? `these ${waiting.length} automations` : inert(waiting[0]!.name);
  if (!(await confirm(`Approve ${what}?`, yes))) return conclude(false, ['Nothing was approved']);
  await withEngine(command, async (api) => {
    for (const { key, digest } of waiting) await api.approve(key, digest);
  });
  await conclude(
    true,
    waiting.map(({ key }) => `Approved ${splitKey(key).id}`),
  );
}

export function addApprovalCommands(program: Command): void {
  program
    .command('approve [ids...]')
    .description(
      "review and approve a workspace's automations, or those that came from chat, MCP or an import",
    )
    .option('--all', 'everything that waits')
    .option('--show', 'only show what waits')
    .option('-y, --yes', 'do not ask')
    .action(approve);

  program
    .command('reject <id>')
    .description('drop a change or deletion that waits for approval')
    .action((id: string, _options, command: Command) =>
      withEngine(command, async (api) => {
        const { proposal: rejected, state } = await api.show(id);
        await api.reject(id);
        await answer(command, { rejected }, () => {
          if (rejected) return `Dropped the proposal for ${id}`;
          return state === 'needs_approval'
            ? `${id} does not run until it is approved. To remove it: unprompted delete ${id}`
            : `No change to ${id} waits`;
        });
      }),
    );
}
