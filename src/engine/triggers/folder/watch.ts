import { relative, sep } from 'node:path';
import { messageOf } from '../../../schema/errors.ts';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import { MINUTE, SECOND } from '../../../schema/units.ts';
import type { Cancel } from '../../clock.ts';
import { watchedFolderOf } from '../../definitions/definition.ts';
import { isInside } from '../../definitions/covered-files.ts';
import { realPathOf } from '../../definitions/scope-files.ts';
import { SpareMemory } from '../spare-memory.ts';
import type { Trigger, TriggerContext } from '../trigger.ts';
import { Coverage, isBelowAny } from './coverage.ts';
import { Ledger } from './ledger.ts';
import { identityOf, Listener } from './listener.ts';
import { faultOf, fingerprintOf, scan } from './look.ts';
import { Settling, type Touch } from './settling.ts';

const CHECK_EVERY = SECOND;
/** Network drives and sleep can swallow events, so the whole folder is compared this often too. */
const RESCAN_EVERY = 5 * MINUTE;
/** A burst this large may have overflowed the system's queue of events. */
const LARGE_BURST = 2000;
/** A scan of this many files leaves tens of megabytes behind. */
const LARGE_TREE = 10_000;
/** Without events, scans take at most about a twentieth of the time. */
const POLLING_REST = 20;

/** Undefined unless `path` is below `folder`. */
function pathIn(folder: string, path: string): string | undefined {
  return path !== folder && isInside(folder, path) ? relative(folder, path).replaceAll(sep, '/') : undefined;
}

/** One automation's watch on its folder: it listens, checks that the folder is there, and passes changes on. */
export class FolderWatch implements Trigger {
  private readonly folder: string;
  private readonly ledger: Ledger;
  private readonly settling: Settling;
  /** When the watch came to cover what it does. In real time, which is what files are stamped with. */
  private startedAt = Date.now();
  private open: { listener: Listener; coverage: Coverage; root: string; identity: string } | undefined;
  /** Those of the settling paths that are folders. They are scanned once they have settled. */
  private readonly touchedFolders = new Set<string>();
  private othersMayHaveChanged = false;
  private waitedForWriters = false;
  private queueWasFull = false;
  private rescanAt = 0;
  private cancelCheck: Cancel | undefined;
  /** Checks and passes go one after another, as each reads the ledger and then moves it. */
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: TriggerSettings<'folder'>,
    private readonly context: TriggerContext,
  ) {
    const { services, automation, signal } = context;
    this.folder = watchedFolderOf(automation)!;
    this.ledger = new Ledger(settings, context, this.folder);
    this.settling = new Settling(services.clock, automation.key, settings.settle, () => this.runEnded());
    const noteOthers = (): void => {
      this.othersMayHaveChanged = true;
      if (settings.recursive) void this.check();
    };
    const takeIn = (files: string[]): void => void this.inTurn(() => this.takeIn(files));
    services.events.on('definitionsChanged', noteOthers).on('filesRestored', takeIn);
    signal.addEventListener('abort', () => {
      services.events.off('definitionsChanged', noteOthers).off('filesRestored', takeIn);
      this.cancelCheck?.();
      this.settling.stop();
      void this.open?.listener.close();
    });
  }

  /** Opens, reopens or rescans the folder as needed, and keeps doing so. */
  check(): Promise<void> {
    return this.inTurn(async () => {
      try {
        await this.look();
      } finally {
        this.cancelCheck?.();
        if (!this.context.signal.aborted)
          this.cancelCheck = this.context.services.clock.after(CHECK_EVERY, () => void this.check());
      }
    });
  }

  runEnded(): void {
    void this.inTurn(() => this.passOn());
  }

  async closed(): Promise<void> {
    await this.work;
    await this.close();
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    const { signal } = this.context;
    return (this.work = this.work
      .then(() => (signal.aborted ? undefined : task()))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        // A scan finds again whatever was not passed on.
        this.rescanAt = this.context.services.clock.now() + 5 * CHECK_EVERY;
        this.context.setStatus({ problem: `${this.folder} can't be watched: ${messageOf(error)}` });
      }));
  }

  private async close(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    await open?.listener.close();
  }

  private async isThere(): Promise<boolean> {
    const fault = faultOf(this.folder, this.ledger.wasMounted);
    if (!fault) return true;
    this.context.setStatus({ problem: `${this.folder} ${fault}. The watch resumes when it is back` });
    await this.close();
    return false;
  }

  private async look(): Promise<void> {
    if (!(await this.isThere())) return;
    const { open } = this;
    const othersChanged =
      this.othersMayHaveChanged &&
      open &&
      this.others(open.root).join() !== open.coverage.shape.others.join();
    this.othersMayHaveChanged = false;
    if (othersChanged) this.startedAt = Date.now();
    if (!open || open.listener.isStale() || open.identity !== identityOf(this.folder) || othersChanged)
      await this.reopen();
    const untilRescan = this.rescanAt - this.context.services.clock.now();
    const listenerFailed = this.open?.listener.fault !== undefined && untilRescan > MINUTE;
    if (untilRescan <= 0 || untilRescan > RESCAN_EVERY || listenerFailed) await this.rescan();
  }

  private others(root: string): string[] {
    const { automations, home } = this.context.services;
    const watched = automations
      .all()
      .flatMap(({ plan, approved }) => (approved && plan && watchedFolderOf(plan.automation)) || []);
    const nested = [home, ...(this.settings.recursive ? watched : [])].flatMap(
      (folder) => pathIn(root, realPathOf(folder)) ?? [],
    );
    return [...new Set(nested)].toSorted();
  }

  private async reopen(): Promise<void> {
    await this.close();
    this.context.signal.throwIfAborted();
    const root = realPathOf(this.folder);
    const { recursive, include, exclude } = this.settings;
    const coverage = new Coverage({ recursive, include, exclude, others: this.others(root) });
    const identity = identityOf(root);
    this.open = {
      root,
      coverage,
      identity,
      listener: new Listener(root, coverage, {
        fileTouched: (path) => this.touch(path),
        folderTouched: (path) => {
          this.touchedFolders.add(path);
          this.touch(path);
        },
      }),
    };
    this.rescanAt = 0;
    await this.open.listener.ready;
  }

  private async rescan(): Promise<void> {
    const { root, coverage, listener } = this.open!;
    const { services, signal } = this.context;
    const began = performance.now();
    const found = await scan(root, coverage, this.startedAt, signal);
    if (!(await this.isThere())) return;
    const differing = await this.ledger.compare(found, coverage);
    signal.throwIfAborted();
    for (const path of differing) if (!this.settling.has(path)) this.touch(path);
    this.rescanAt =
      services.clock.now() +
      (listener.fault ? Math.min(MINUTE, POLLING_REST * (performance.now() - began)) : RESCAN_EVERY);
    if (found.files.size >= LARGE_TREE && !listener.fault) services.shared(SpareMemory).giveBackSoon();
    const [hidden] = [...found.unreadable, ...this.ledger.unmounted()];
    const how = listener.fault ? `checking at intervals, because ${listener.fault}` : 'watching';
    this.context.setStatus({ text: hidden === undefined ? how : `${how}; ${hidden} can't be read` });
    await this.passOn();
  }

  private async takeIn(files: string[]): Promise<void> {
    if (!this.open) return;
    const { root, coverage } = this.open;
    const paths = files
      .flatMap((file) => pathIn(root, file) ?? pathIn(this.folder, file) ?? [])
      .filter((path) => coverage.takesFile(path));
    if (paths.length > 0)
      await this.ledger.takeIn(paths.map((path) => [path, fingerprintOf(`${root}/${path}`)]));
  }

  private touch(path: string): void {
    if (this.context.signal.aborted) return;
    this.settling.touch(
      path,
      fingerprintOf(`${this.folder}/${path}`),
      this.context.services.queue.recent.inherited(),
    );
  }

  private async passOn(): Promise<void> {
    const { settling, context } = this;
    // Changes during a run wait for it, and then make one follow-up pass.
    if (settling.waiting || (context.isBusy() && !context.automation.spec.queue.overlap) || !this.open)
      return;
    if (this.queueWasFull && !this.hasRoom()) return;
    const settled = settling.take();
    if (settled.size === 0 || !(await this.isThere())) return;
    if (this.waitForWriters(settled)) return;
    await this.addUnheard(settled);
    const refused = await this.ledger.passOn(settled);
    this.queueWasFull = refused.length > 0;
    for (const change of refused) settling.putBack(change.path, change);
  }

  /** A pass looks at every file that is left, so it is not made for each single place that comes free. */
  private hasRoom(): boolean {
    const { services, automation } = this.context;
    return services.queue.waitingOf(automation.key).length <= automation.spec.queue.max_waiting / 2;
  }

  /** Some writers make no event. The rest of the batch waits for them once, so that one burst stays one run. */
  private waitForWriters(settled: Map<string, Touch>): boolean {
    const growing = [...settled].filter(
      ([path, { fingerprint }]) => fingerprintOf(`${this.folder}/${path}`) !== fingerprint,
    );
    this.waitedForWriters = growing.length > 0 && !this.waitedForWriters;
    for (const [path, touch] of this.waitedForWriters ? [...settled] : growing) {
      settled.delete(path);
      this.settling.putBack(path, touch);
    }
    for (const [path] of growing) this.touch(path);
    return settled.size === 0;
  }

  private async addUnheard(settled: Map<string, Touch>): Promise<void> {
    const touched = [...settled.keys()].filter((path) => this.touchedFolders.has(path));
    for (const path of touched) if (!this.settling.has(path)) this.touchedFolders.delete(path);
    const folders = new Set(settled.size > LARGE_BURST ? [''] : touched);
    if (folders.size === 0) return;
    const { root, coverage } = this.open!;
    const outermost = [...folders].filter((folder) => !isBelowAny(folders, folder));
    const found = await scan(root, coverage, this.startedAt, this.context.signal, outermost);
    if (found.files.size >= LARGE_TREE) this.context.services.shared(SpareMemory).giveBackSoon();
    const { counts, at } = settled.get(touched[0]!) ?? settled.values().next().value!;
    for (const path of this.ledger.differences(found, folders)) {
      if (!settled.has(path) && !this.settling.has(path))
        settled.set(path, { fingerprint: found.files.get(path), counts, at });
    }
  }
}
