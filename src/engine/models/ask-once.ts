import { UserError } from '../../schema/errors.ts';
import type { ModelMessage } from '../../schema/model.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { callModel } from './call.ts';
import { chooseModel, type Waiter } from './choose.ts';

export interface OneQuestion {
  system: string;
  prompt: string;
  /** The default model if left out. */
  model?: string;
  signal: AbortSignal;
}

/** A person is waiting, so what is missing is reported at once. */
const impatient: Waiter = {
  cause: 'manual',
  async waitFor(need) {
    const found = await need.find();
    if (found === undefined) throw new RunError(need.reason, need.detail);
    return found;
  },
};

/** One answer outside any run. Secrets are masked both ways. Fails with a `UserError`. */
export async function askOnce(
  services: Services,
  { system, prompt, model, signal }: OneQuestion,
): Promise<{ text: string; model: string; tokens: number }> {
  const { mask } = services.secrets;
  const options = { services, run: impatient, signal };
  try {
    const chosen = await chooseModel(model, {}, options);
    const messages: ModelMessage[] = [{ role: 'user', content: [{ type: 'text', text: mask.text(prompt) }] }];
    const { text, tokens } = await callModel(
      chosen,
      { system: mask.text(system), messages, tools: [] },
      options,
    );
    return { text: mask.text(text), model: chosen.id, tokens };
  } catch (error) {
    throw error instanceof RunError ? new UserError(mask.text(error.message)) : error;
  }
}
