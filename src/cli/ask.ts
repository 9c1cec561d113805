import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';

/** A script is not asked: running the command is its answer. */
export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

async function prompt(question: string, hidden: boolean): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({
    input: process.stdin,
    output: hidden ? nowhere : process.stderr,
    terminal: true,
  });
  if (hidden) process.stderr.write(question);
  let answer: string | undefined;
  try {
    return (answer = await reader.question(question));
  } finally {
    reader.close();
    if (hidden || answer === undefined) process.stderr.write('\n');
  }
}

export async function confirm(question: string, yes: boolean | undefined): Promise<boolean> {
  return yes || !canAsk() || /^y(es)?$/i.test((await prompt(`${question} [y/N] `, false)).trim());
}

/** Typed without echo, or piped in. It is never an argument, which other users and the shell's history can see. */
export async function readSecret(name: string): Promise<string> {
  return canAsk() ? prompt(`Value of ${name}: `, true) : (await text(process.stdin)).replace(/\r?\n$/, '');
}

/** A command that an automation started is not the user, and can approve nothing. */
export const startedByRun = (): boolean => process.env.UNPROMPTED_RUN_ID !== undefined;
