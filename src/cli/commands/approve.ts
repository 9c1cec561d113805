import type { Command } from 'commander';
import { UserError } from '../../schema/errors.ts';
import type { Approval } from '../../schema/rpc/automations.ts';
import { confirm, startedByRun } from '../ask.ts';
import { withEngine } from '../session.ts';
import { globalsOf } from '../options.ts';
import { answer, diffOf, facts, inert, print } from '../output.ts';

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

export function addApprovalCommands(program: Command): void {
  program
    .command('approve <id>')
    .description("review and approve a workspace's automation, or one that came from chat, MCP or an import")
    .option('--show', 'only show what waits')
    .option('-y, --yes', 'do not ask')
    .action((id: string, { show, yes }: { show?: boolean; yes?: boolean }, command: Command) =>
      withEngine(command, async (api) => {
        const approval = await api.approvalFor(id);
        if (!approval)
          return answer(command, { approved: true }, () => `Nothing of ${id} waits for approval`);
        if (show) return answer(command, { ...approval, approved: false }, () => wordsOf(approval));
        if (startedByRun())
          throw new UserError(
            'A run cannot approve anything. Approve it yourself, in the editor or a terminal',
          );
        if (!globalsOf(command).json) print(...(await wordsOf(approval)));
        const approved = await confirm(`Approve ${inert(approval.name)}?`, yes);
        if (approved) await api.approve(approval.key, approval.digest);
        await answer(command, { ...approval, approved }, () =>
          approved ? `Approved ${id}` : 'Nothing was approved',
        );
      }),
    );

  program
    .command('reject <id>')
    .description('drop a change or deletion that waits for approval')
    .action((id: string, _options, command: Command) =>
      withEngine(command, async (api) => {
        const rejected = (await api.show(id)).proposal;
        await api.reject(id);
        await answer(command, { rejected }, () =>
          rejected ? `Dropped the proposal for ${id}` : `No change to ${id} waits`,
        );
      }),
    );
}
