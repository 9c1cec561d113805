import { spawn, type ChildProcessByStdio } from 'node:child_process';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { bundled } from '../../schema/build.ts';
import { Lines } from '../../schema/lines.ts';
import { SECOND } from '../../schema/units.ts';
import { deferred, type Deferred } from '../deferred.ts';
import { RunError } from '../run-error.ts';
import type { Environment } from './environment.ts';
import type { Exit, Heard, Launch, OnOutput } from './spawn.ts';
import { READY, type Report, type Request } from './spawner-messages.ts';

const SCRIPT = new URL(bundled ? 'spawner.cjs' : '../../../dist/spawner.cjs', import.meta.url);

/** One that has not begun a program this long after it was called off is stuck, and must not begin it later. */
const STUCK_AFTER = 3 * SECOND;

interface Program {
  onOutput: OnOutput;
  started: Deferred<Heard>;
  exited: Deferred<Exit>;
  over: Deferred<{ leftRunning: boolean }>;
}

/** The engine's side of one spawner's process. */
export class SpawnerProcess {
  private readonly child: ChildProcessByStdio<Socket, Socket, null>;
  /** Those that are not over. */
  private readonly programs = new Map<number, Program>();
  /** How many are over, and have pipes that something in the background may still write to. */
  private draining = 0;
  private greeted = false;
  private ended = false;
  private lastId = 0;

  constructor(env: Environment) {
    // Its young heap would grow to 32 MB, and each fork would take longer for it.
    this.child = spawn(process.execPath, ['--max-semi-space-size=2', fileURLToPath(SCRIPT)], {
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      // Ctrl+C is for the engine, which then ends its runs in order.
      detached: true,
    }) as ChildProcessByStdio<Socket, Socket, null>;
    const lines = new Lines();
    this.child.on('error', () => undefined).on('close', () => this.lose());
    this.child.stdin?.on('error', () => undefined);
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      for (const line of lines.take(text)) {
        if (this.greeted) this.take(JSON.parse(line) as Report);
        else this.greeted = line === READY;
      }
    });
  }

  get ready(): boolean {
    return this.greeted && !this.ended;
  }

  get busy(): boolean {
    return this.programs.size > 0 || this.draining > 0;
  }

  async spawn(launch: Launch, stdin: string, onOutput: OnOutput, signal: AbortSignal): Promise<Heard> {
    const request: Request = { id: ++this.lastId, launch, stdin };
    const program: Program = { onOutput, started: deferred(), exited: deferred(), over: deferred() };
    this.programs.set(request.id, program);
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    let stuck: NodeJS.Timeout | undefined;
    const abort = (): void => void (stuck = setTimeout(() => this.end(), STUCK_AFTER));
    signal.addEventListener('abort', abort);
    try {
      return await program.started.promise;
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(stuck);
    }
  }

  /** A window outlives an engine that hands over, and so must the pipes of what was left in the background. */
  end(): void {
    const { child } = this;
    this.ended = true;
    if (this.programs.size > 0 || this.draining === 0) child.kill('SIGKILL');
    else for (const handle of [child, child.stdin, child.stdout]) handle.unref();
  }

  private take(report: Report): void {
    if (report.type === 'closed') {
      if (--this.draining === 0 && this.ended) this.end();
      return;
    }
    const { onOutput, started, exited, over } = this.programs.get(report.id)!;
    if (report.type === 'failed' || report.type === 'over') this.programs.delete(report.id);
    switch (report.type) {
      case 'failed':
        return started.reject(new RunError(report.reason, report.message, report.details));
      case 'started':
        return started.resolve({ pid: report.pid, exited: exited.promise, over: over.promise });
      case 'output':
        return onOutput(report.stream, report.text);
      case 'exited':
        return exited.resolve(report.exit);
      case 'over':
        this.draining++;
        return over.resolve(report);
    }
  }

  private lose(): void {
    this.ended = true;
    this.draining = 0;
    const error = new RunError(
      'interrupted',
      'The helper process that ran its command was killed or got stuck. It may have done part of its work',
    );
    for (const { started, over } of this.programs.values()) {
      started.reject(error);
      over.reject(error);
    }
    this.programs.clear();
  }
}
