// Processes live by the real clock, so nothing here uses the engine's.
import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, type ProcessInfo } from './table.ts';

/** A stopping engine gives its runs 2 s in all. */
const ASK_FOR = 700;
const GIVE_UP_AFTER = 1400;
const LOOK_EVERY = 25;

export function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It is gone already, or is another user's, as under sudo.
  }
}

function withDescendants(roots: ProcessInfo[], all: ProcessInfo[]): ProcessInfo[] {
  const tree = new Set(roots);
  for (const { pid, started } of tree) {
    // Windows keeps a dead parent's pid, which a newer process may have by now.
    for (const info of all) if (info.parent === pid && info.started >= started) tree.add(info);
  }
  return [...tree];
}

/** A command may have started this very engine, as `code .` does. */
function ownLineage(all: ProcessInfo[]): Set<number> {
  const lineage = new Set([process.pid]);
  for (const pid of lineage) lineage.add(all.find((info) => info.pid === pid)?.parent ?? pid);
  return lineage;
}

/** Ends the processes that `isOurs` picks and all their descendants: first by SIGTERM, then by SIGKILL. */
export async function endTree(isOurs: (info: ProcessInfo, all: ProcessInfo[]) => boolean): Promise<void> {
  const began = performance.now();
  /** Start times by pid. A descendant stays known after the parent that led to it has gone. */
  const known = new Map<number, number>();
  for (let killed = false; ; await sleep(LOOK_EVERY)) {
    const all = await listProcesses();
    const spared = ownLineage(all);
    const others = all.filter(({ pid }) => !spared.has(pid));
    const roots = others.filter((info) => known.get(info.pid) === info.started || isOurs(info, all));
    const elapsed = performance.now() - began;
    if (roots.length === 0 || (killed && elapsed > GIVE_UP_AFTER)) return;
    killed = elapsed > ASK_FOR;
    const first = known.size === 0;
    for (const { pid, started } of withDescendants(roots, others)) {
      // What starts after the first look may be a handler's clean-up, which gets the rest of the time.
      if (killed || first) send(pid, killed ? 'SIGKILL' : 'SIGTERM');
      known.set(pid, started);
    }
  }
}
