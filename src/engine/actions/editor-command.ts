import type { ActionSettings } from '../../schema/kinds.ts';
import { renderJson } from '../../schema/template.ts';
import type { ActionModule } from './action.ts';
import { callWindow } from './in-window.ts';

export const action: ActionModule<ActionSettings<'editor_command'>> = {
  async run({ command, args }, context) {
    const filled = args.map((argument) => renderJson(argument, context.values));
    const result = await callWindow(context, `the command ${command}`, (api, callId) =>
      api.runEditorCommand(callId, command, filled),
    );
    return { result: result ?? '' };
  },
  preview: ({ command, args }, { values }) => [
    { label: 'Editor command', content: command },
    { label: 'Arguments', content: args.map((argument) => JSON.stringify(renderJson(argument, values))) },
  ],
};
