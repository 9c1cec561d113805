/**
 * A dead engine's children are found in two ways. Each inherits its run's id in a variable, from its
 * first instant. And each that lasts is recorded with its start time, for where variables are cleared
 * or can't be read.
 */
import { realpathSync } from 'node:fs';
import type { Cancel } from '../clock.ts';
import { hashOf } from '../disk.ts';
import type { Services } from '../services.ts';
import { ENGINE, State } from '../store/state.ts';
import type { Birth, ProcessInfo } from './table.ts';

/** Most commands are over by then, and so cost no write. Windows has only the record to go by. */
const RECORD_AFTER = process.platform === 'win32' ? 0 : 25;

interface ChildRecord extends Birth {
  pid: number;
}

const recordsOf = ({ store }: Services): State => new State(store, ENGINE, 'children');

/** A spawner bears this in place of a child's id. It may yet start what its dead engine had asked for. */
export const spawnerMark = ({ home }: Services): string => hashOf(realpathSync(home));

/** Keeps a record of a child until the function that it gives is called. */
export function recordChild(
  services: Services,
  childId: string,
  describe: () => ChildRecord | undefined,
): Cancel {
  let record: ChildRecord | undefined;
  const timer = setTimeout(() => {
    record = describe();
    if (record) services.store.writeSoon(() => recordsOf(services).set(childId, record!));
  }, RECORD_AFTER);
  return () => {
    clearTimeout(timer);
    if (record) services.store.writeSoon(() => recordsOf(services).delete(childId));
  };
}

/** Ends the processes that a dead engine left behind. `runIds` are the runs that it had not finished. */
export async function endLeftovers(services: Services, runIds: string[]): Promise<void> {
  const records = recordsOf(services).entries<ChildRecord>();
  if (records.length === 0 && runIds.length === 0) return;
  const [{ endTree }, { hasBirth }] = await Promise.all([import('./end-tree.ts'), import('./table.ts')]);
  // If a run started the editor that this engine is in, all of that editor bears the run's mark.
  const { UNPROMPTED_RUN_ID: ownRun, UNPROMPTED_CHILD_ID: ownChild } = services.env;
  const runs = new Set<string | undefined>(runIds.filter((id) => id !== ownRun));
  const children = new Map<string | undefined, ChildRecord>(records.filter(([id]) => id !== ownChild));
  const spawner = spawnerMark(services);
  const isOurs = (info: ProcessInfo, all: ProcessInfo[]): boolean =>
    runs.has(info.runId) ||
    children.has(info.childId) ||
    info.childId === spawner ||
    [...children].some(
      ([childId, record]) =>
        info.group === record.pid &&
        // The group's number may be another's by now, so one of its members must be known as ours.
        all.some(
          (member) =>
            member.group === record.pid &&
            (member.childId === childId || (member.pid === record.pid && hasBirth(member, record))),
        ),
    );
  await endTree(isOurs).catch(services.report);
  if (records.length > 0) services.store.writeSoon(() => recordsOf(services).clear());
}
