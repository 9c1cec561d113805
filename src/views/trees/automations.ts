import * as vscode from 'vscode';
import { GROUPS } from '../../schema/kinds.ts';
import type { Update } from '../../schema/rpc/engine.ts';
import { switchAutomation } from '../actions/automations.ts';
import { showError } from '../commands.ts';
import { followEngine, onNewDay, type Paced } from '../pace.ts';
import type { Shell } from '../shell.ts';
import { oneLine } from '../text.ts';
import { AutomationNode } from './automation-node.ts';
import { problemNode } from './problem-node.ts';
import { createTree, groupNode, type Tree, type TreeNode } from './tree.ts';

/** Redrawing more rows than this in one beat would block the thread that all extensions share. */
const ROWS_A_BEAT = 100;

const sortKey = ({ row }: AutomationNode): string => row.name.toLowerCase();

function partNode(id: string, members: AutomationNode[]): TreeNode {
  const ends = new Set([members[0]!, members.at(-1)!]);
  return {
    item: () => ({
      id,
      label: [...ends].map(({ row }) => oneLine(row.name, 24)).join(' – '),
      description: `${members.length} more`,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    }),
    children: () => members,
  };
}

/** The editor takes all of a node's children at once, so a big group folds the later ones into parts. */
function groupOf(label: string, members: AutomationNode[]): TreeNode {
  const shown: TreeNode[] = members.slice(0, ROWS_A_BEAT);
  for (let start = ROWS_A_BEAT; start < members.length; start += ROWS_A_BEAT)
    shown.push(partNode(`${label} from ${start}`, members.slice(start, start + ROWS_A_BEAT)));
  return groupNode(label, shown, members.length);
}

/** Redraws only the rows that changed, and the whole tree only when its outline did. */
class AutomationsTree implements vscode.Disposable {
  private readonly nodes = new Map<string, AutomationNode>();
  private readonly stale = new Set<AutomationNode>();
  private problems: string[] = [];
  private readonly tree: Tree;
  private readonly pace: Paced;
  private readonly listening: vscode.Disposable;

  constructor(private readonly shell: Shell) {
    this.tree = createTree(shell, 'unprompted.automations', () => this.roots());
    this.pace = followEngine(shell, () => this.catchUp());
    const redraw = (): void => this.tree.redraw();
    this.listening = vscode.Disposable.from(
      shell.live.onUpdate((update) => this.noteRuns(update)),
      this.tree.view.onDidChangeCheckboxState(({ items }) => {
        for (const [node, state] of items)
          void this.toggle(node, state === vscode.TreeItemCheckboxState.Checked);
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(redraw),
      onNewDay(redraw),
    );
  }

  dispose(): void {
    this.listening.dispose();
  }

  private roots(): TreeNode[] {
    const sorted = [...this.nodes.values()]
      .map((node) => ({ node, name: sortKey(node) }))
      .toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)))
      .map(({ node }) => node);
    const groups = [null, ...GROUPS].flatMap((group) => {
      const members = sorted.filter(({ row }) => row.group === group);
      return members.length > 0 ? [groupOf(group ?? 'Needs attention', members)] : [];
    });
    const problems = this.problems.map((problem) =>
      problemNode(
        problem,
        problem.includes('config.yaml') ? 'unprompted.openConfig' : 'unprompted.showOutput',
      ),
    );
    return [...problems, ...groups];
  }

  private noteRuns({ runs, historyChanged }: Update): void {
    const touched = historyChanged ? this.nodes.values() : runs.map(({ key }) => this.nodes.get(key));
    for (const node of touched) if (node?.opened) this.stale.add(node);
  }

  private catchUp(): void {
    const { status } = this.shell.live;
    const { view, redraw } = this.tree;
    const message = status || this.nodes.size === 0 ? undefined : 'Waiting for the engine…';
    if (view.message !== message) view.message = message;
    if (!status) return;
    if (view.description !== `on ${status.computer}`) view.description = `on ${status.computer}`;
    if (this.takeRows() || status.problems.join() !== this.problems.join()) {
      this.problems = status.problems;
      this.stale.clear();
      return redraw();
    }
    const due = [...this.stale].slice(0, ROWS_A_BEAT);
    for (const node of due) this.stale.delete(node);
    if (due.length > 0) redraw(due);
    if (this.stale.size > 0) this.pace.request();
  }

  /** Gives whether a row came, went or moved. */
  private takeRows(): boolean {
    const { rows } = this.shell.live;
    let moved = false;
    for (const key of this.nodes.keys()) if (!rows.has(key)) moved = this.nodes.delete(key);
    for (const row of rows.values()) {
      const node = this.nodes.get(row.key);
      if (node?.row === row) continue;
      moved ||= node?.row.name !== row.name || node.row.group !== row.group;
      if (node) this.stale.add(Object.assign(node, { row }));
      else this.nodes.set(row.key, new AutomationNode(this.shell, row));
    }
    return moved;
  }

  private async toggle({ key }: TreeNode, on: boolean): Promise<void> {
    await switchAutomation(this.shell, key!, on).catch(showError);
    // The box shows what was clicked until the row is redrawn, even if nothing came of it.
    const node = this.nodes.get(key!);
    if (node) this.stale.add(node);
    this.pace.request();
  }
}

export function registerAutomations(shell: Shell): void {
  shell.context.subscriptions.push(new AutomationsTree(shell));
}
