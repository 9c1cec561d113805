import { basename } from 'node:path';
import * as vscode from 'vscode';
import { HOME_SCOPE } from '../../schema/identity.ts';
import type { LibraryRow } from '../../schema/rpc/automations.ts';
import { SECOND } from '../../schema/units.ts';
import { onNewDay, paced } from '../pace.ts';
import type { Shell } from '../shell.ts';
import { oneLine, plainMarkdown } from '../text.ts';
import { problemNode } from './problem-node.ts';
import { recentRuns } from './run-node.ts';
import { createTree, groupNode, icon, tooltipOf, traits, WARNING, type TreeNode } from './tree.ts';

export interface LibraryNode extends TreeNode {
  definition: LibraryRow;
}

const KINDS = [
  { kind: 'workflow', label: 'Workflows', symbol: icon('type-hierarchy-sub') },
  { kind: 'agent', label: 'Agents', symbol: icon('hubot') },
] as const;

function libraryNode(shell: Shell, definition: LibraryRow, symbol: vscode.ThemeIcon): LibraryNode {
  const { kind, key, name, scope, description, problem, file } = definition;
  const id = `${kind}:${key}`;
  const about = problem === null ? oneLine(description ?? '') : 'Needs attention';
  return {
    definition,
    item: () => ({
      id,
      label: oneLine(name),
      description: [scope !== HOME_SCOPE && `In ${basename(scope)}`, about].filter(Boolean).join(' · '),
      iconPath: problem === null ? symbol : WARNING,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      contextValue: traits({ library: true, workflow: kind === 'workflow' && problem === null }),
    }),
    children: async () => [
      ...(problem === null ? [] : [problemNode(problem, 'unprompted.openFile', { definition })]),
      ...(await recentRuns(shell, id, { [kind]: key })),
    ],
    tooltip: () =>
      tooltipOf([
        `**${plainMarkdown(name)}**`,
        ...[description, problem, file].map((text) => text && plainMarkdown(text)),
      ]),
  };
}

export function registerLibrary(shell: Shell): void {
  const { context, api, live } = shell;
  const { view, redraw } = createTree(shell, 'unprompted.library', async () => {
    const definitions = await api.library();
    return KINDS.flatMap(({ kind, label, symbol }) => {
      const nodes = definitions
        .filter((row) => row.kind === kind)
        .map((row) => libraryNode(shell, row, symbol));
      return nodes.length > 0 ? [groupNode(label, nodes)] : [];
    });
  });
  // An update does not say which workflows and agents a run used, so any run may be one that is on show.
  let showsRuns = false;
  const pace = paced(() => redraw(), SECOND);
  context.subscriptions.push(
    pace,
    view.onDidExpandElement(({ element }) => (showsRuns ||= 'definition' in element)),
    live.onUpdate(({ libraryChanged, historyChanged, runs }) => {
      if (libraryChanged || (showsRuns && (historyChanged || runs.length > 0))) pace.request();
    }),
    onNewDay(pace.request),
  );
}
