import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { splitCommand } from '../../schema/command-line.ts';
import type { ActionSettings } from '../../schema/kinds.ts';
import { render } from '../../schema/template.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'command'>> = {
  async run(command, { values, cwd, run, signal }) {
    const [program, ...rest] = splitCommand(command).map((word) => render(word, values));
    await run.beginEffect();
    const { stdout } = await promisify(execFile)(program!, rest, { cwd, signal });
    return { result: stdout.trim() };
  },
  preview: () => [],
};
