import { UserError } from '../../schema/errors.ts';
import type { JsonObject } from '../../schema/json.ts';
import { findJsonObject } from '../models/answer.ts';
import { askOnce } from '../models/ask-once.ts';
import type { Services } from '../services.ts';

export type Verdict<Result> = { result: Result } | { faults: string[] };

const waivers = (text: string): number =>
  text.match(/allow[-_ ]?untrusted[-_ ]?input\W+(?:true|yes|on)/gi)?.length ?? 0;

/** That risk is the user's to accept, so a model that is asked to mend an error may not mend it that way. */
export function addedWaivers(before: string, after: string): string[] {
  return waivers(after) > waivers(before)
    ? ['Only the user may set allow_untrusted_input. Grant narrower tools instead']
    : [];
}

/** Asks for a JSON object. If `judge` finds faults in it, the model gets one chance to repair them. */
export async function checkedAnswer<Result>(
  services: Services,
  request: { system: string; prompt: string; signal: AbortSignal },
  judge: (answer: JsonObject) => Promise<Verdict<Result>>,
): Promise<{ result: Result; model: string }> {
  const attempt = async (prompt: string): Promise<Verdict<Result> & { text: string; model: string }> => {
    const { text, model } = await askOnce(services, { ...request, prompt });
    const answer = findJsonObject(text);
    return {
      text,
      model,
      ...(answer ? await judge(answer) : { faults: ['The answer is not a JSON object'] }),
    };
  };
  const first = await attempt(request.prompt);
  if ('result' in first) return first;
  const second = await attempt(
    `${request.prompt}\n\nYour answer was:\n${first.text}\n\nIt has these faults. Answer again in full, without them:\n- ${first.faults.join('\n- ')}`,
  );
  if ('result' in second) return second;
  throw new UserError(`${second.model} gave no valid answer in two tries: ${second.faults[0]}`);
}
