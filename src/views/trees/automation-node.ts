import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { AutomationRow } from '../../schema/rpc/automations.ts';
import { isOpenHere, lacksTrust } from '../scopes.ts';
import type { Shell } from '../shell.ts';
import { oneLine, plainMarkdown } from '../text.ts';
import { awaitsApproval, gistOf, outcomeOf, stateOf, timeOf } from '../wording.ts';
import { problemNode } from './problem-node.ts';
import { recentRuns, RUN_ICONS } from './run-node.ts';
import { icon, tooltipOf, traits, WARNING, type TreeNode } from './tree.ts';

const APPROVAL = icon('shield', 'list.warningForeground');
const OFF = icon('debug-pause', 'disabledForeground');
const NOT_RUN = icon('circle-large-outline', 'testing.iconUnset');

function iconOf(row: AutomationRow): vscode.ThemeIcon {
  if (row.running > 0) return RUN_ICONS.running;
  if (row.state === 'needs_attention') return WARNING;
  if (awaitsApproval(row)) return APPROVAL;
  if (row.waiting > 0) return RUN_ICONS.queued;
  if (!row.enabled) return OFF;
  return row.last_run ? RUN_ICONS[row.last_run.status] : NOT_RUN;
}

export class AutomationNode implements TreeNode {
  /** Its runs have been asked for, so they may be on show. */
  opened = false;

  constructor(
    private readonly shell: Shell,
    public row: AutomationRow,
  ) {}

  get key(): string {
    return this.row.key;
  }

  item(): vscode.TreeItem {
    const { row } = this;
    const { last_run: last } = row;
    const broken = row.problem?.startsWith('line ') ?? false;
    const description = [
      !isOpenHere(row.scope) && `In ${basename(row.scope)}`,
      // A file that can't be read sits in a group that gives its state.
      ...stateOf(row.group === null ? { ...row, state: 'on' } : row),
      oneLine((broken && row.problem) || row.sentence, 300),
      last && last.status !== 'failed' && `${outcomeOf(last)} ${timeOf(last)}`,
    ].filter(Boolean);
    return {
      id: row.key,
      label: oneLine(row.name),
      description: description.join(' · '),
      iconPath: iconOf(row),
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      checkboxState: {
        state: vscode.TreeItemCheckboxState[row.enabled ? 'Checked' : 'Unchecked'],
        tooltip: row.enabled ? 'On. Clear to pause' : 'Off. Tick to resume',
      },
      contextValue: traits({
        automation: true,
        broken,
        editable: !broken,
        runnable: !broken && row.state !== 'needs_approval' && !lacksTrust(row.scope),
        reviewable: awaitsApproval(row),
        stoppable: row.running + row.waiting > 0,
        webhook: row.url !== null,
      }),
    };
  }

  async children(): Promise<TreeNode[]> {
    this.opened = true;
    const runs = await recentRuns(this.shell, this.key, { automation: this.key });
    return [...this.problems(), ...runs];
  }

  tooltip(): vscode.MarkdownString {
    const { row } = this;
    const { last_run: last } = row;
    return tooltipOf([
      `**${plainMarkdown(row.name)}**`,
      plainMarkdown(row.sentence),
      '---',
      plainMarkdown(stateOf({ ...row, last_run: null }).join(' · ')),
      row.problem && plainMarkdown(row.problem),
      last &&
        `Last run: ${plainMarkdown([outcomeOf(last), timeOf(last), gistOf(last)].filter(Boolean).join(' · '))}`,
      plainMarkdown(row.file),
    ]);
  }

  private problems(): TreeNode[] {
    const { key, problem, state, scope, proposal } = this.row;
    const nodes = proposal ? [problemNode('A change waits for your approval', 'unprompted.review', key)] : [];
    if (problem === null) return nodes;
    if (lacksTrust(scope)) return [problemNode(problem, 'workbench.trust.manage')];
    const mend = state === 'needs_approval' ? 'unprompted.review' : 'unprompted.openFile';
    return [problemNode(problem, mend, key), ...nodes];
  }
}
