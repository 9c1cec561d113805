import { EventEmitter, setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../schema/errors.ts';
import type { ClientApi, OwnerKind } from '../schema/rpc/engine.ts';
import { openSession, type Session } from './api/session.ts';
import { Automations } from './automations.ts';
import { Clock } from './clock.ts';
import { Catalog } from './definitions/catalog.ts';
import { ConfigFile } from './definitions/config-file.ts';
import { makePrivateFolder } from './disk.ts';
import { Notices } from './notify/notices.ts';
import { Queue } from './queue/queue.ts';
import { recoverInterrupted } from './queue/recover.ts';
import { Secrets } from './secrets/secrets.ts';
import type { EngineEvents, Services } from './services.ts';
import { keepPruning } from './store/retention.ts';
import { Runs } from './store/runs.ts';
import { Store } from './store/store.ts';
import { setFlagInOwnProcess } from './v8-flags.ts';
import { Windows } from './windows.ts';

/** A closing window gives its extensions 5 s in all. */
const CLOSE_RUNS_WITHIN = 2000;
const CLOSE_THE_REST_WITHIN = 700;

export interface EngineOptions {
  home: string;
  owner: OwnerKind;
  tookOver?: boolean;
  clock?: Clock;
  env?: NodeJS.ProcessEnv;
}

async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))]);
  clearTimeout(timer);
}

/** The caller must hold the home's lock from `start` until `stop` resolves. */
export class Engine {
  readonly services: Services;
  private readonly controller = new AbortController();
  private readonly sharedParts = new Map<unknown, { close?(): unknown }>();
  private stopped: Promise<void> | undefined;

  private constructor(
    store: Store,
    { home, owner, tookOver = false, clock = new Clock(), env = process.env }: EngineOptions,
  ) {
    const events: EngineEvents = new EventEmitter();
    setMaxListeners(0, events, this.controller.signal);
    const services = {
      home,
      owner,
      env,
      clock,
      events,
      store,
      signal: this.controller.signal,
      runs: new Runs(store, home, events),
      shared: (kind) => {
        if (!this.sharedParts.has(kind)) this.sharedParts.set(kind, new kind(services));
        return this.sharedParts.get(kind);
      },
      report: (error) => void events.emit('log', services.secrets.mask.text(messageOf(error))),
    } as Services;
    services.config = new ConfigFile(services);
    services.catalog = new Catalog(services);
    services.secrets = new Secrets(services);
    services.windows = new Windows(services);
    services.queue = new Queue(services);
    services.automations = new Automations(services, tookOver);
    services.notices = new Notices(services);
    this.services = services;
  }

  static async start(options: EngineOptions): Promise<Engine> {
    makePrivateFolder(options.home);
    const engine = new Engine(await Store.open(join(options.home, 'store')), options);
    const { services } = engine;
    // If the disk is full, the runs stay as they are until a later start.
    await recoverInterrupted(services).catch(services.report);
    await services.catalog.refresh();
    services.queue.open();
    if (options.owner === 'brief') return engine;
    // V8 sizes the heap by how fast its first collection went. After a slow one, as at a login, it grows fourfold.
    setFlagInOwnProcess('--heap-growing-percent=50');
    keepPruning(services);
    // The folder exists only while worktrees do. A crashed run's changes in one become a branch.
    if (existsSync(join(options.home, 'worktrees'))) {
      import('./agents/worktrees.ts')
        .then(({ Worktrees }) => services.shared(Worktrees).settleLeftovers())
        .catch(services.report);
    }
    return engine;
  }

  get idle(): boolean {
    return this.services.queue.idle;
  }

  /** A client's view of the engine. The client is called back for as long as the session is open. */
  connect(client: ClientApi): Session {
    return openSession(this.services, client);
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.close());
  }

  private async close(): Promise<void> {
    const { queue, automations, catalog, store, report } = this.services;
    // Triggers outlast the runs, so a run that ends in time still sets off those that follow it.
    await within(CLOSE_RUNS_WITHIN, queue.close());
    this.controller.abort();
    const parts = [...this.sharedParts.values()].map(async (part) => part.close?.());
    await within(
      CLOSE_THE_REST_WITHIN,
      Promise.all([catalog.close(), automations.close(), ...parts]).catch(report),
    );
    store.close();
  }
}
