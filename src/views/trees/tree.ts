import * as vscode from 'vscode';
import type { Shell } from '../shell.ts';

/** A row of any tree. Menus pass it to their commands, which read `key` or `runId`. */
export interface TreeNode {
  key?: string;
  runId?: string;
  item(): vscode.TreeItem;
  children?(): TreeNode[] | Promise<TreeNode[]>;
  /** Worked out only on hover. */
  tooltip?(): vscode.MarkdownString;
}

export interface Tree {
  view: vscode.TreeView<TreeNode>;
  /** With no nodes, the whole tree. */
  redraw(nodes?: TreeNode[]): void;
}

export function createTree({ context }: Shell, id: string, roots: NonNullable<TreeNode['children']>): Tree {
  const changes = new vscode.EventEmitter<TreeNode[] | undefined>();
  const view = vscode.window.createTreeView<TreeNode>(id, {
    manageCheckboxStateManually: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (node) => node.item(),
      async getChildren(node) {
        try {
          return await (node ? node.children?.() : roots());
        } catch {
          // The engine went, or the definition did. The update that tells of it redraws the tree.
          return [];
        }
      },
      resolveTreeItem: (item, node) => Object.assign(item, { tooltip: node.tooltip?.() }),
    },
  });
  context.subscriptions.push(view, changes);
  return { view, redraw: (nodes) => changes.fire(nodes) };
}

export function groupNode(label: string, members: TreeNode[], count = members.length): TreeNode {
  return {
    item: () => ({
      id: label,
      label,
      description: String(count),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    }),
    children: () => members,
  };
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export const WARNING = icon('warning', 'list.warningForeground');

/** The words that `when` clauses in package.json look for in `viewItem`. */
export function traits(all: Record<string, boolean>): string {
  return Object.keys(all)
    .filter((trait) => all[trait])
    .join(' ');
}

/** `paragraphs` are Markdown, so users' text goes through `plainMarkdown` first. */
export function tooltipOf(paragraphs: (string | false | null | undefined)[]): vscode.MarkdownString {
  return new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
}
