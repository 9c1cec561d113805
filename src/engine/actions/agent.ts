import { existsSync } from 'node:fs';
import { joinCommand } from '../../schema/command-line.ts';
import type { ActionSettings } from '../../schema/kinds.ts';
import { launchOf } from '../agents/acp-launch.ts';
import { assignmentOf } from '../agents/assignment.ts';
import { runLoop } from '../agents/loop.ts';
import { asTask } from '../agents/tasks.ts';
import { Conversation } from '../models/conversation.ts';
import { takeTurn } from '../models/limits.ts';
import { previewOf } from '../models/prompt.ts';
import { RunError } from '../run-error.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'agent'>> = {
  async run(settings, parent) {
    if (!existsSync(parent.cwd))
      throw new RunError('not_started', `There is no folder ${parent.cwd} for the agent to work in`);
    const { agentKey, brief, permissions } = await assignmentOf(settings, parent);
    const context = { ...parent, permissions };
    if (settings.acp === undefined) {
      const conversation = await Conversation.open(brief, { tools: true, images: 'welcome' }, context);
      return asTask(agentKey, context, () => runLoop(conversation, context));
    }
    const launch = launchOf(settings.acp);
    const { runCodingAgent } = await import('../agents/acp.ts');
    await takeTurn(context, `acp/${launch.name}`);
    return asTask(agentKey, context, () => runCodingAgent(launch, brief, context));
  },

  async preview(settings, context) {
    const { brief, permissions } = await assignmentOf(settings, context);
    const model = settings.acp === undefined ? brief.model : joinCommand(launchOf(settings.acp).argv);
    return [
      ...previewOf({ ...brief, model }, context),
      { label: 'Tools', content: permissions.listed.join('\n') },
    ];
  },
};
