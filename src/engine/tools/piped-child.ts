import { KB } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import type { ActionContext } from '../actions/action.ts';
import { startChild, type Child } from '../processes/child.ts';
import { spawnPiped, type Piped } from '../processes/spawn.ts';

const KEPT_OF_ERRORS = 4 * KB;
const SHOWN_OF_ERRORS = 400;

export interface PipedChild extends Child<Piped> {
  /** The end of its standard error as a sentence to add to a failure, or nothing. */
  lastWords(): string;
}

/** A program that this run talks to over its standard input and output. */
export async function startPiped(
  argv: string[],
  env: Record<string, string> | undefined,
  context: ActionContext,
): Promise<PipedChild> {
  const { services, cwd, run, signal } = context;
  const child = await startChild(services, { argv, env, cwd, runId: run.id, signal }, spawnPiped);
  let errors = '';
  child.process.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = (errors + text).slice(-KEPT_OF_ERRORS)));
  const lastWords = (): string => {
    const words = shorten(services.secrets.mask.text(errors).slice(-SHOWN_OF_ERRORS), SHOWN_OF_ERRORS);
    return words && `. It printed: ${words}`;
  };
  return { ...child, lastWords };
}
