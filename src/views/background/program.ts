import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, UserError } from '../../schema/errors.ts';
import { MINUTE } from '../../schema/units.ts';

/** The `unprompted` command of this extension. The editor's own program runs it, so it needs no Node install. */
export interface Program {
  runtime: string;
  script: string;
  home: string;
}

export const variablesOf = ({ home }: Program): Record<string, string> => ({
  ELECTRON_RUN_AS_NODE: '1',
  UNPROMPTED_HOME: home,
});

/** Rejects with the command's own words. */
export async function runProgram(program: Program, ...args: string[]): Promise<void> {
  try {
    await promisify(execFile)(program.runtime, [program.script, ...args, '--json'], {
      // Inside a workspace the command would take that in, trusted or not.
      cwd: program.home,
      env: { ...process.env, ...variablesOf(program), UNPROMPTED_URL: '' },
      timeout: 3 * MINUTE,
      windowsHide: true,
    });
  } catch (error) {
    const { stdout } = error as { stdout?: string };
    throw new UserError(stdout?.startsWith('{"error"') ? JSON.parse(stdout).error : messageOf(error));
  }
}
