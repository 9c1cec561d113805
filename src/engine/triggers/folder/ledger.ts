import { join } from 'node:path';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { TriggerContext } from '../trigger.ts';
import { eventsOf, type Change } from './changes.ts';
import { Coverage, isBelowAny, isWithin, type Shape } from './coverage.ts';
import { Fingerprints } from './fingerprints.ts';
import { faultOf, UNKNOWN, type Scan } from './look.ts';
import type { Touch } from './settling.ts';

interface Baseline {
  folder: string;
  shape: Shape;
  mounts: string[];
}

/** What runs have been told about a folder. It moves only in the transaction that queues them. */
export class Ledger {
  private fingerprints: Fingerprints;
  private baseline: Baseline | undefined;

  constructor(
    private readonly settings: TriggerSettings<'folder'>,
    private readonly context: TriggerContext,
    private readonly folder: string,
  ) {
    const stored = context.state.get<Baseline>('baseline');
    // What changed during a pause is not replayed.
    this.baseline = stored?.folder === folder && context.news !== 'enabled' ? stored : undefined;
    this.fingerprints = new Fingerprints(context.state);
  }

  get size(): number {
    return this.fingerprints.size;
  }

  get wasMounted(): boolean {
    return this.baseline?.mounts.includes('') ?? false;
  }

  /** The mounts inside the folder that are away, whose files are unknown rather than deleted. */
  unmounted(): string[] {
    return (this.baseline?.mounts ?? []).filter(
      (mount) => faultOf(join(this.folder, mount), true) === 'is not mounted',
    );
  }

  /**
   * Gives the paths that differ from what is stored. Files that the watch did not cover before, as on
   * its first look, are taken in silently, unless they changed after it started.
   */
  async compare(found: Scan, coverage: Coverage): Promise<string[]> {
    const unmounted = this.unmounted();
    const baseline = {
      folder: this.folder,
      shape: coverage.shape,
      mounts: [...found.mounts, ...unmounted].toSorted(),
    };
    if (JSON.stringify(baseline) !== JSON.stringify(this.baseline)) {
      const before = this.baseline && new Coverage(this.baseline.shape);
      const dropped = [...this.fingerprints.paths()].filter((path) => !before || !coverage.takesFile(path));
      const taken = [...found.files].filter(
        ([path, now]) => now !== UNKNOWN && !before?.takesFile(path) && !found.fresh.has(path),
      );
      await this.commit(() => {
        this.fingerprints.update([
          ...dropped.map((path): [string, undefined] => [path, undefined]),
          ...taken,
        ]);
        this.context.state.set('baseline', baseline);
      });
      this.baseline = baseline;
    }
    return this.differences(found, new Set(['']));
  }

  /** The paths in `folders` for which a scan of them differs from what is stored. */
  differences(found: Scan, folders: Set<string>): string[] {
    const hidden = new Set([...found.unreadable, ...this.unmounted()]);
    const differing: string[] = [];
    for (const [path, now] of found.files)
      if (now !== UNKNOWN && now !== this.fingerprints.get(path)) differing.push(path);
    for (const path of this.fingerprints.paths()) {
      if (!found.files.has(path) && isBelowAny(folders, path) && !isBelowAny(hidden, path))
        differing.push(path);
    }
    return differing;
  }

  /** Stores fingerprints without a run. */
  takeIn(files: [path: string, fingerprint: string | undefined][]): Promise<void> {
    return this.commit(() => this.fingerprints.update(files));
  }

  /** Starts runs for the settled paths that really differ. Gives the changes that a full queue refused. */
  async passOn(settled: Map<string, Touch>): Promise<Change[]> {
    const { settings, context, folder } = this;
    const unmounted = this.unmounted();
    const changes = [...settled].flatMap(([path, touch]): Change[] => {
      const known = this.fingerprints.get(path);
      if (
        touch.fingerprint === known ||
        touch.fingerprint === UNKNOWN ||
        unmounted.some((mount) => isWithin(mount, path))
      )
        return [];
      return [
        {
          ...touch,
          path,
          kind: known === undefined ? 'added' : touch.fingerprint === undefined ? 'removed' : 'changed',
        },
      ];
    });
    if (changes.length === 0) return [];
    const events = eventsOf(
      context.automation.key,
      folder,
      changes.filter(({ kind }) => settings.events.includes(kind)),
      settings.per_file,
    );
    return this.commit((intake) => {
      const full = events.findIndex(({ event }) => intake.emit(event).outcome === 'full');
      const refused = new Set(full < 0 ? [] : events.slice(full).flatMap((event) => event.changes));
      this.fingerprints.update(
        changes.filter((change) => !refused.has(change)).map(({ path, fingerprint }) => [path, fingerprint]),
      );
      return [...refused];
    });
  }

  private readonly commit: TriggerContext['commit'] = (work) =>
    this.context.commit(work).catch((error: unknown) => {
      if (!this.context.signal.aborted) this.fingerprints = new Fingerprints(this.context.state);
      throw error;
    });
}
