import type { HistoryQuery } from '../../schema/rpc/runs.ts';
import { followEngine, onNewDay } from '../pace.ts';
import type { Shell } from '../shell.ts';
import { counted } from '../text.ts';
import { runNode } from './run-node.ts';
import { createTree, groupNode, type TreeNode } from './tree.ts';

/** Of each section. The count beside its name is whole, and the history has the rest. */
const MOST_RUNS = 50;

const SECTIONS: [string, 'running' | 'waiting' | 'unread', Omit<HistoryQuery, 'limit'>][] = [
  ['Running', 'running', { statuses: ['running'] }],
  ['Waiting', 'waiting', { statuses: ['queued'] }],
  ['Unread', 'unread', { unread: true }],
];

async function sections({ api, live }: Shell): Promise<TreeNode[]> {
  const { status } = live;
  if (!status) return [];
  const filled = SECTIONS.filter(([, count]) => status[count] > 0).map(async ([label, count, query]) => {
    const runs = await api.history({ ...query, limit: MOST_RUNS });
    const nodes = runs.map((run) => runNode(run, label, live.nameOf(run)));
    return nodes.length === 0 ? [] : [groupNode(label, nodes, Math.max(status[count], nodes.length))];
  });
  return (await Promise.all(filled)).flat();
}

/** What is running or waiting now, and the results that called for a notice and are not read yet. */
export function registerInbox(shell: Shell): void {
  const { context, live } = shell;
  const { view, redraw } = createTree(shell, 'unprompted.inbox', () => sections(shell));
  let wasEmpty = true;
  followEngine(shell, () => {
    if (!live.status) return;
    const { unread, running, waiting } = live.status;
    if ((view.badge?.value ?? 0) !== unread)
      view.badge = { value: unread, tooltip: counted(unread, 'unread result') };
    const empty = unread + running + waiting === 0;
    if (!empty || !wasEmpty) redraw();
    wasEmpty = empty;
  });
  context.subscriptions.push(onNewDay(() => redraw()));
}
