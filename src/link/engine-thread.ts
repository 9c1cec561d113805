import { Worker } from 'node:worker_threads';
import { messageOf } from '../schema/errors.ts';
import { SECOND } from '../schema/units.ts';

const STOP_WITHIN = 3 * SECOND;
const FIRST_RESTART = 100;
const LONGEST_RESTART = 30 * SECOND;

/** A window's worker thread, which owns the engine or stands by for it, and is restarted if it dies. */
export class EngineThread {
  private worker: Worker | undefined;
  private restart: NodeJS.Timeout | undefined;
  private restartDelay = FIRST_RESTART;
  private stopping = false;

  /** `script` is the built `worker.js`. */
  constructor(
    private readonly script: string,
    private readonly home: string,
    private readonly onFault: (message: string) => void,
  ) {
    this.start(false);
  }

  async stop(): Promise<void> {
    this.stopping = true;
    clearTimeout(this.restart);
    const { worker } = this;
    if (!worker) return;
    const deadline = setTimeout(() => void worker.terminate(), STOP_WITHIN);
    const exited = new Promise((resolve) => worker.once('exit', resolve));
    worker.postMessage('stop', []);
    await exited;
    clearTimeout(deadline);
  }

  private start(tookOver: boolean): void {
    const startedAt = performance.now();
    this.worker = new Worker(this.script, { workerData: { home: this.home, tookOver }, execArgv: [] });
    this.worker.on('error', (error) => this.onFault(messageOf(error)));
    this.worker.on('exit', () => {
      this.worker = undefined;
      if (this.stopping) return;
      const ranLong = performance.now() - startedAt > LONGEST_RESTART;
      this.restartDelay = ranLong ? FIRST_RESTART : Math.min(this.restartDelay * 2, LONGEST_RESTART);
      this.restart = setTimeout(() => this.start(true), this.restartDelay);
    });
  }
}
