import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { messageOf } from '../../schema/errors.ts';
import { formatDuration, SECOND } from '../../schema/units.ts';
import type { Services } from '../services.ts';

export type Environment = Record<string, string>;

const SHELL_DEADLINE = 5 * SECOND;
const WITHHELD =
  /^(ELECTRON_RUN_AS_NODE|VSCODE_.*|UNPROMPTED_(SECRET_.*|API_KEY|RUN_ID|CHILD_ID)|PWD|OLDPWD|_)$/i;

export function withoutWithheld(env: NodeJS.ProcessEnv): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value !== undefined && !WITHHELD.test(name)),
  ) as Environment;
}

/** What descends from a terminal has been through the user's profile already. Windows has no profile. */
function isLoginAlready(env: NodeJS.ProcessEnv): boolean {
  const fromTerminal = Number(env.SHLVL) > 0 && Boolean(env.TERM) && env.TERM !== 'dumb';
  return process.platform === 'win32' || fromTerminal || env.VSCODE_CLI === '1';
}

/** Interactive as well as login, because version managers install themselves in `.zshrc` and `.bashrc`. */
function askLoginShell(env: Environment, signal: AbortSignal): Promise<Environment> {
  return new Promise((resolve, reject) => {
    const shell = env.SHELL || userInfo().shell || '/bin/sh';
    const fence = randomUUID();
    const options = shell.endsWith('csh') ? ['-i', '-c'] : ['-i', '-l', '-c'];
    const child = spawn(shell, [...options, `echo ${fence}; /usr/bin/env -0; echo ${fence}`], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const settle = (outcome: Environment | Error): void => {
      clearTimeout(deadline);
      signal.removeEventListener('abort', giveUp);
      child.stdout.destroy();
      if (outcome instanceof Error) reject(outcome);
      else resolve(outcome);
    };
    const send = (name: NodeJS.Signals): void => {
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, name);
    };
    const giveUp = (): void => {
      // Killed outright, a profile leaves its locks behind, and pyenv's then stalls every new terminal.
      send('SIGHUP');
      setTimeout(send, SECOND, 'SIGKILL').unref();
      settle(new Error(`${shell} did not answer within ${formatDuration(SHELL_DEADLINE)}`));
    };
    const deadline = setTimeout(giveUp, SHELL_DEADLINE);
    signal.addEventListener('abort', giveUp);
    let printed = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      const [, variables, end] = (printed += text).split(`${fence}\n`);
      if (!variables || end === undefined) return;
      const pairs = [...variables.matchAll(/([^=\0]+)=([^\0]*)\0/gy)];
      settle(Object.fromEntries(pairs.map(([, name, value]) => [name, value])) as Environment);
    });
    child.on('error', settle).on('close', () => settle(new Error(`${shell} did not print its environment`)));
  });
}

/** A profile may reset PATH. Folders that only the engine was given were put there on purpose, and go first. */
function joinPaths(own = '', login = ''): string {
  const ofLogin = login.split(':');
  return [...own.split(':').filter((folder) => !ofLogin.includes(folder)), ...ofLogin]
    .filter(Boolean)
    .join(':');
}

/** What every child starts from. It is worked out when the first one starts. */
export class ChildEnvironment {
  private known: Environment | undefined;
  private readonly resolved: Promise<Environment>;

  constructor({ env, signal, report }: Services) {
    const own = withoutWithheld(env);
    const found = isLoginAlready(env)
      ? Promise.resolve(own)
      : askLoginShell(own, signal).then(
          (login) => withoutWithheld({ ...login, PATH: joinPaths(own.PATH, login.PATH) }),
          (error: unknown) => {
            report(`Commands get the engine's environment, not the login shell's: ${messageOf(error)}`);
            return own;
          },
        );
    this.resolved = found.then((environment) => (this.known = environment));
  }

  /** Rejects with the signal's reason if that comes before the login shell's answer. */
  async get(signal: AbortSignal): Promise<Environment> {
    signal.throwIfAborted();
    return (
      this.known ??
      new Promise((resolve, reject) => {
        const abort = (): void => reject(signal.reason);
        signal.addEventListener('abort', abort);
        void this.resolved.then(resolve).finally(() => signal.removeEventListener('abort', abort));
      })
    );
  }
}
