import * as vscode from 'vscode';
import { askForConsent } from '../../editor/consent.ts';
import { UserError } from '../../schema/errors.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
import type { Approval, AutomationRow } from '../../schema/rpc/automations.ts';
import { SECOND } from '../../schema/units.ts';
import { registerCommands } from '../commands.ts';
import type { Documents } from '../documents.ts';
import { areNoticesMuted } from '../notices.ts';
import { followEngine } from '../pace.ts';
import { isOpenHere, lacksTrust } from '../scopes.ts';
import type { Shell } from '../shell.ts';
import { oneLine, plainMessage } from '../text.ts';
import { awaitsApproval } from '../wording.ts';
import { onAutomation } from './automations.ts';
import { acknowledge } from './confirm.ts';
import { approvalReport } from './reports.ts';

const ANNOUNCED = 'approvalsAnnounced';
const READ_FIRST = 'Read It First';

async function showDiff(documents: Documents, { name, files }: Approval): Promise<void> {
  const title = `Review ${oneLine(name, 60)}`;
  const changes = files
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => [
      vscode.Uri.file(path),
      documents.add(path, before ?? ''),
      documents.add(path, after ?? ''),
    ]);
  if (changes.length > 1) await vscode.commands.executeCommand('vscode.changes', title, changes);
  else if (changes[0]) await vscode.commands.executeCommand('vscode.diff', ...changes[0].slice(1), title);
}

/** A dialog keeps the diff from being scrolled, so it steps aside for as long as the user reads. */
async function decide(row: AutomationRow, approval: Approval): Promise<string | undefined> {
  const question = plainMessage(
    `Approve ${row.proposal ? 'this change to ' : ''}"${oneLine(approval.name, 80)}"?`,
  );
  // A workspace's file belongs to the project, so it is left unapproved and not deleted.
  const refusals = row.proposal ? ['Reject'] : row.scope === HOME_SCOPE ? ['Delete…'] : [];
  const options = { modal: true, detail: approvalReport(approval) };
  const choice = await vscode.window.showWarningMessage(
    question,
    options,
    'Approve',
    READ_FIRST,
    ...refusals,
  );
  if (choice !== READ_FIRST) return choice;
  return vscode.window.showWarningMessage(question, 'Approve', ...refusals);
}

async function review(shell: Shell, documents: Documents, key: string): Promise<void> {
  const { api, context } = shell;
  const [row, approval] = await Promise.all([api.show(key), api.approvalFor(key)]);
  if (lacksTrust(row.scope)) throw new UserError('Trust this workspace before you approve its automations');
  if (!approval) return acknowledge(`${row.name} needs no approval`);
  // What the user is looking at needs no prompt.
  const announced = context.globalState.get<string[]>(ANNOUNCED, []);
  if (!announced.includes(row.key)) void context.globalState.update(ANNOUNCED, [...announced, row.key]);
  await showDiff(documents, approval);
  const choice = await decide(row, approval);
  if (choice === 'Reject') await api.reject(key);
  if (choice === 'Delete…') await vscode.commands.executeCommand('unprompted.delete', key);
  if (choice !== 'Approve') return;
  await api.approve(key, approval.digest);
  acknowledge(`Approved ${approval.name}`);
  if (approval.models.length > 0) await askForConsent(await api.modelsUsedBy(key), context.globalState);
}

/** Says once, in the window that the user is in, that something has begun to wait. */
function announceWaiting({ context: { globalState }, live }: Shell): void {
  if (!live.status || !vscode.window.state.focused) return;
  const before = globalState.get<string[]>(ANNOUNCED, []);
  // The automations of a closed workspace have no rows, and are remembered until it opens again.
  const known = new Set(
    before.filter((key) => {
      const row = live.rows.get(key);
      return row ? awaitsApproval(row) : !key.startsWith(`${HOME_SCOPE}:`);
    }),
  );
  const waiting = [...live.rows.values()].filter((row) => awaitsApproval(row) && isOpenHere(row.scope));
  const fresh = waiting.filter(({ key }) => !known.has(key)).map(({ key }) => key);
  if (fresh.length > 0 || known.size < before.length)
    void globalState.update(ANNOUNCED, [...known, ...fresh]);
  if (fresh.length === 0 || areNoticesMuted()) return;
  const only = waiting.length === 1 ? waiting[0] : undefined;
  const subject = only ? `"${oneLine(only.name, 80)}" waits` : `${waiting.length} automations wait`;
  void vscode.window
    .showInformationMessage(plainMessage(`${subject} for your approval.`), 'Review')
    .then((choice) => choice && vscode.commands.executeCommand('unprompted.review', only?.key));
}

export function registerApproval(shell: Shell, documents: Documents): void {
  registerCommands(shell, {
    review: onAutomation(
      shell,
      {
        placeHolder: 'Review which automation?',
        only: awaitsApproval,
        none: 'Nothing waits for your approval.',
      },
      (key) => review(shell, documents, key),
    ),
  });
  const pace = followEngine(shell, () => announceWaiting(shell), 2 * SECOND);
  shell.context.subscriptions.push(vscode.window.onDidChangeWindowState(pace.request));
}
