import type { ActionSettings } from '../../schema/kinds.ts';
import { Conversation } from '../models/conversation.ts';
import { previewOf } from '../models/prompt.ts';
import { RunError } from '../run-error.ts';
import type { ActionModule } from './action.ts';

export const action: ActionModule<ActionSettings<'ask'>> = {
  async run(settings, context) {
    const conversation = await Conversation.open(settings, {}, context);
    for (;;) {
      const { text } = await conversation.next();
      if (!text) throw new RunError('empty_answer', `${conversation.model.id} gave an empty answer`);
      const outcome = conversation.conclude(text);
      if (outcome) return outcome;
    }
  },
  preview: previewOf,
};
