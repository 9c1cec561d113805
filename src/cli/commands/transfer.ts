import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { fileFaultOf, UserError } from '../../schema/errors.ts';
import type { ImportItem, ImportReport } from '../../schema/rpc/transfer.ts';
import { startedByRun } from '../ask.ts';
import { scopeFor, withEngine } from '../session.ts';
import { answer, inert, paint, type Colour } from '../output.ts';
import { readNamedFile } from '../read-file.ts';

const OUTCOMES: Record<ImportItem['outcome'], [done: string, planned: string, colour: Colour]> = {
  add: ['added', 'would add', 'green'],
  overwrite: ['replaced', 'would replace', 'green'],
  same: ['there already', 'there already', 'dim'],
  clash: ['clashes', 'clashes', 'yellow'],
  failed: ['failed', 'would fail', 'red'],
};

function wordsOf({ format, items, notes: ofFile }: ImportReport, dryRun: boolean): string[] {
  const has = (outcome: ImportItem['outcome']): boolean => items.some((item) => item.outcome === outcome);
  return [
    inert(`Read as ${format}`),
    ...ofFile.map((note) => paint('dim', note)),
    ...items.flatMap(({ kind, id, outcome, notes, secrets }) => [
      `${paint(OUTCOMES[outcome][2], OUTCOMES[outcome][dryRun ? 1 : 0].padEnd(14))}${inert(`${kind} ${id}`)}`,
      ...[...notes, ...secrets.map((name) => `A secret goes into the vault as ${name}`)].map((note) =>
        paint('dim', `${' '.repeat(14)}${note}`),
      ),
    ]),
    ...(has('clash') ? ['What clashes was left as it is. Add --overwrite to replace it.'] : []),
    ...(!dryRun && (has('add') || has('overwrite'))
      ? ['Nothing imported runs until you approve it: unprompted approve ID, or --all']
      : []),
  ];
}

export function addTransferCommands(program: Command): void {
  program
    .command('import <file>')
    .description(
      'import an export, or automations of Osaurus, OpenClicky, VS Code or a crontab; - reads standard input',
    )
    .option('--dry-run', 'only say what would happen')
    .option('--overwrite', 'replace what clashes')
    .action(
      async (
        file: string,
        { dryRun = false, overwrite }: { dryRun?: boolean; overwrite?: boolean },
        command: Command,
      ) => {
        if (overwrite && startedByRun()) throw new UserError('A run cannot overwrite automations');
        const request = {
          name: file === '-' ? file : resolve(file),
          text: await readNamedFile(file),
          scope: scopeFor(command),
          dryRun,
          overwrite,
        };
        return withEngine(command, async (api) => {
          const report = await api.import(request);
          if (report.items.some(({ outcome }) => outcome === 'failed')) process.exitCode = 1;
          await answer(command, report, () => wordsOf(report, dryRun));
        });
      },
    );

  program
    .command('export [ids...]')
    .description('print automations (default: all), with their workflows and agents, as one YAML file')
    .option('-o, --output <file>', 'write it to this file, which must not exist')
    .action((ids: string[], { output }: { output?: string }, command: Command) =>
      withEngine(command, async (api) => {
        const text = await api.export(ids);
        if (output === undefined) return answer(command, { text }, () => [text.replace(/\n$/, '')]);
        try {
          writeFileSync(output, text, { flag: 'wx' });
        } catch (error) {
          throw new UserError(`${output} can't be written: ${fileFaultOf(error)}`);
        }
        await answer(command, { file: output }, () => `Wrote ${output}`);
      }),
    );
}
