import type { ActionSettings } from '../../schema/kinds.ts';
import { RunError } from '../run-error.ts';
import type { ActionModule } from './action.ts';
import { callWindow, folderNeededBy } from './in-window.ts';

export const action: ActionModule<ActionSettings<'task'>> = {
  async run(label, context) {
    const { exitCode } = await callWindow(context, `the task "${label}"`, (api, callId, folder) =>
      api.runTask(callId, { label, folder }),
    );
    if (exitCode === 0) return { result: `The task "${label}" succeeded`, exitCode };
    const how = exitCode === null ? 'was ended before it finished' : `exited with code ${exitCode}`;
    throw new RunError('exit_code', `The task "${label}" ${how}`, {
      exitCode: exitCode ?? undefined,
    });
  },
  preview: (label, context) => [
    { label: 'Task', content: label },
    { label: 'Folder', content: folderNeededBy(context) ?? 'That of any trusted window' },
  ],
};
