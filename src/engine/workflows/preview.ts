import { messageOf } from '../../schema/errors.ts';
import type { Step } from '../../schema/files/action.ts';
import type { JsonObject } from '../../schema/json.ts';
import { actionKindOf } from '../../schema/kinds.ts';
import type { PreviewPart } from '../../schema/rpc/runs.ts';
import { describeAction, describeCondition } from '../../schema/sentence.ts';
import { namesIn, type Values } from '../../schema/template.ts';
import type { PreviewContext } from '../actions/action.ts';
import { previewAction } from '../actions/perform.ts';
import { itemsOf } from './inputs.ts';

/** What only a run can tell stands as its own name. */
function standIns(step: Step, values: Values): Values {
  const unknown: JsonObject = Object.create(null) as JsonObject;
  for (const name of namesIn(step).filter((one) => /^(steps|item)(\.|$)/.test(one))) {
    const fields = name.split('.');
    let holder = unknown;
    for (const field of fields.slice(0, -1)) {
      if (typeof holder[field] !== 'object') holder[field] = Object.create(null) as JsonObject;
      holder = holder[field] as JsonObject;
    }
    holder[fields.at(-1)!] ??= `(${name})`;
  }
  const listIsKnown = !namesIn(step.for_each).some((name) => name.startsWith('steps.'));
  const [item] = listIsKnown ? itemsOf(step.for_each ?? [], values) : [];
  return { ...values, ...unknown, ...(item !== undefined && { item }) };
}

async function previewStep(step: Step, context: PreviewContext): Promise<PreviewPart[]> {
  const conditions = (step.if ?? []).map((one) => ({ label: 'Only if', content: describeCondition(one) }));
  if (!actionKindOf(step)) return [...conditions, { label: 'Do', content: describeAction(step) }];
  const repeats =
    step.for_each === undefined ? [] : [{ label: 'For each', content: JSON.stringify(step.for_each) }];
  const parts = await previewAction(step, { ...context, values: standIns(step, context.values) }).catch(
    (error: unknown) => {
      // A stand-in may be what it objects to.
      if (!namesIn(step).some((name) => name.startsWith('steps.'))) throw error;
      return [{ label: 'Depends on earlier steps', content: messageOf(error) }];
    },
  );
  return [...repeats, ...conditions, ...parts];
}

export async function previewSteps(steps: Step[], context: PreviewContext): Promise<PreviewPart[]> {
  const parts: PreviewPart[] = [];
  for (const step of steps) {
    const questions = step === steps.at(-1) ? context.questions : [];
    for (const { label, content } of await previewStep(step, { ...context, questions }))
      parts.push({ label: `${step.id}: ${label}`, content });
  }
  return parts;
}
