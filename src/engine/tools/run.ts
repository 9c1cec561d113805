import * as z from 'zod';
import { splitCommand } from '../../schema/command-line.ts';
import { messageOf } from '../../schema/errors.ts';
import { runProcess } from '../processes/run-process.ts';
import { defineTool, found, LONGEST_RESULT } from './tool.ts';

export const runCommand = defineTool(
  'run',
  'Runs one program in the working folder. There is no shell, so no pipes, variables or globs.',
  { command: z.union([z.string(), z.array(z.string())]).describe('A command line, or a list of its words') },
  async ({ command }, { services, permissions, run, signal, cwd, surroundings: { env } }) => {
    const argv = splitCommand(command);
    if (!argv[0]) throw new Error('The command names no program');
    permissions.checkCommand(argv);
    await run.beginEffect();
    const options = { argv, cwd, env, runId: run.id, signal, limit: 2 * LONGEST_RESULT };
    const ended = await runProcess(services, options).catch((error: unknown) => {
      // A program that is missing is for the model to deal with.
      throw new Error(messageOf(error));
    });
    const status = ended.signal ? `Ended by ${ended.signal}` : `Exit code ${ended.exitCode}`;
    const stdout = services.secrets.mask.text(ended.stdout).trimEnd();
    // A test's verdict is at the end of what it prints.
    const long = stdout.length > LONGEST_RESULT / 2;
    const printed = long
      ? [`${stdout.slice(0, LONGEST_RESULT / 2)}\n(Cut here. It ends:)`, ended.output]
      : [stdout, ended.stderr];
    return found([status, ...printed].filter(Boolean).join('\n'));
  },
);
