import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../schema/errors.ts';
import type { ImportItem, ImportRequest } from '../../schema/rpc/transfer.ts';
import { formatSize, MB } from '../../schema/units.ts';
import { registerCommands } from '../commands.ts';
import type { Documents } from '../documents.ts';
import { pickScope } from '../scopes.ts';
import type { Shell } from '../shell.ts';
import { counted, plainLabel, plainMessage } from '../text.ts';
import { acknowledge } from './confirm.ts';
import { importReport } from './reports.ts';

/** A thousand automations take well under one. */
const LARGEST_IMPORT = 16 * MB;
const OVERWRITE = 'Import and Overwrite';

async function exportAutomations({ api }: Shell): Promise<void> {
  const rows = await api.list();
  if (rows.length === 0) throw new UserError('There is no automation to export');
  const chosen = await vscode.window.showQuickPick(
    rows.map(({ key, name, group }) => ({
      key,
      label: plainLabel(name),
      description: group ?? '',
      picked: true,
    })),
    { canPickMany: true, placeHolder: 'Export which automations? Secrets and webhook URLs are left out' },
  );
  if (!chosen?.length) return;
  const text = await api.export(chosen.map(({ key }) => key));
  const defaultUri = vscode.Uri.file(join(homedir(), 'automations.yaml'));
  const target = await vscode.window.showSaveDialog({
    defaultUri,
    title: 'Export',
    filters: { YAML: ['yaml'] },
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(text));
  acknowledge(`Exported ${counted(chosen.length, 'automation')}`);
}

async function chooseImport(): Promise<ImportRequest | undefined> {
  const [uri] = (await vscode.window.showOpenDialog({ title: 'Import', openLabel: 'Import' })) ?? [];
  if (!uri) return undefined;
  const name = basename(uri.path);
  if ((await vscode.workspace.fs.stat(uri)).size > LARGEST_IMPORT)
    throw new UserError(`${name} is over ${formatSize(LARGEST_IMPORT)}, too large to import`);
  const text = await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri });
  const scope = await pickScope('Import to where?');
  return scope === undefined ? undefined : { name, text, scope };
}

const countOf = (items: ImportItem[], ...outcomes: ImportItem['outcome'][]): number =>
  items.filter(({ outcome }) => outcomes.includes(outcome)).length;

async function importAutomations({ api }: Shell, documents: Documents): Promise<void> {
  const request = await chooseImport();
  if (!request) return;
  const { name } = request;
  const { format, items, notes } = await api.import({ ...request, dryRun: true });
  await documents.show(
    `Import of ${name}`,
    importReport([`What importing ${name} (${format}) would do.`, ...notes].join('\n'), items),
  );
  const [added, clashing, failed] = [
    countOf(items, 'add'),
    countOf(items, 'clash'),
    countOf(items, 'failed'),
  ];
  const choices = [...(added > 0 ? ['Import'] : []), ...(clashing > 0 ? [OVERWRITE] : [])];
  const tally = `${added} new, ${clashing} clashing, ${failed} that can't be imported`;
  // Not modal, so that the report can be scrolled meanwhile.
  const choice = await vscode.window.showWarningMessage(
    plainMessage(
      choices.length > 0
        ? `${name}: ${tally}. Nothing runs until you approve it.`
        : `${name} has nothing new to import.`,
    ),
    ...choices,
  );
  if (choice === undefined) return;
  const done = await api.import({ ...request, overwrite: choice === OVERWRITE });
  await documents.show(
    `Imported ${name}`,
    importReport([`What importing ${name} did.`, ...done.notes].join('\n'), done.items),
  );
  acknowledge(`Imported ${countOf(done.items, 'add', 'overwrite')} of ${done.items.length}`);
}

export function registerTransferCommands(shell: Shell, documents: Documents): void {
  registerCommands(shell, {
    export: () => exportAutomations(shell),
    import: () => importAutomations(shell, documents),
  });
}
