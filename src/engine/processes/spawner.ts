/**
 * On Linux, Node starts a program by forking, which takes longer the more memory a process has, and holds up
 * all of its threads: in an editor, every extension. So while commands keep coming, a small process of our
 * own starts them. For a few it would cost more than it saves.
 */
import { SECOND } from '../../schema/units.ts';
import type { Services } from '../services.ts';
import { withoutWithheld } from './environment.ts';
import { spawnerMark } from './leftovers.ts';
import { spawnHeard, type Heard, type Launch, type OnOutput } from './spawn.ts';
import { SpawnerProcess } from './spawner-process.ts';

/** So many commands, with no quiet time between any two, get a spawner. A quiet time ends it. */
const BURST = 16;
const QUIET = 3 * SECOND;

export class Spawner {
  private process: SpawnerProcess | undefined;
  private inBurst = 0;
  private quiet: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {}

  spawn(launch: Launch, stdin: string, onOutput: OnOutput, signal: AbortSignal): Promise<Heard> {
    if (process.platform === 'linux' && !this.services.signal.aborted) this.count();
    return this.process?.ready
      ? this.process.spawn(launch, stdin, onOutput, signal)
      : spawnHeard(launch, stdin, onOutput);
  }

  close(): void {
    clearTimeout(this.quiet);
    this.process?.end();
    this.process = this.quiet = undefined;
    this.inBurst = 0;
  }

  private count(): void {
    const { services } = this;
    this.quiet ??= setTimeout(
      () => (this.process?.busy ? this.quiet!.refresh() : this.close()),
      QUIET,
    ).unref();
    this.quiet.refresh();
    if (++this.inBurst !== BURST) return;
    const own = { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '', UNPROMPTED_CHILD_ID: spawnerMark(services) };
    try {
      this.process = new SpawnerProcess({ ...withoutWithheld(services.env), ...own });
    } catch (error) {
      services.report(error);
    }
  }
}
