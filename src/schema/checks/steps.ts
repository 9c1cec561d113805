import type { Step } from '../files/action.ts';
import type { Workflow } from '../files/workflow.ts';
import type { Json } from '../json.ts';
import type { Finding, Path } from '../problem.ts';
import { loneName } from '../template.ts';
import { inputNamesOf, ITEM_NAMES, stepNamesOf, type ValueName } from '../value-names.ts';
import { asType } from '../value-types.ts';
import { quoted } from '../words.ts';
import { checkAction } from './actions.ts';
import { checkConditions } from './conditions.ts';
import { checkValues, found } from './values.ts';

/** What can stand between the dots of a value's name. */
const NAME = /^[\p{L}\p{N}_-]+$/u;
const NAME_RULE = 'may hold only letters, digits, _ and -';

function checkStep(step: Step, path: Path, outer: ValueName[]): Finding[] {
  const { id, for_each: list, message } = step;
  const names = list === undefined ? outer : [...ITEM_NAMES, ...outer];
  const isList = list === undefined || Array.isArray(list) || (typeof list === 'string' && loneName(list));
  return [
    ...found([...path, 'id'], !NAME.test(id) && `A step's id ${NAME_RULE}`),
    ...found(
      [...path, 'for_each'],
      !isList && '"for_each" takes a list, or one value such as "{{inputs.files}}"',
    ),
    ...found([...path, 'message'], message !== undefined && !step.stop && '"message" only goes with "stop"'),
    ...checkValues(list, [...path, 'for_each'], outer),
    ...checkValues(message, [...path, 'message'], names),
    ...checkConditions(step.if, [...path, 'if'], names),
    ...checkAction(step, path, names),
  ];
}

/** `path` leads to the map that has `steps` and `output`. */
export function checkSteps(
  { steps, output }: { steps: Step[]; output?: Json },
  path: Path,
  outer: ValueName[],
): Finding[] {
  let names = outer;
  const ids = new Set<string>();
  const findings = steps.flatMap((step, index) => {
    const at = [...path, 'steps', index];
    const own = [
      ...found([...at, 'id'], ids.has(step.id) && `Two steps have the id ${quoted(step.id)}`),
      ...checkStep(step, at, names),
    ];
    ids.add(step.id);
    names = [...names, ...stepNamesOf(step.id)];
    return own;
  });
  return [...findings, ...checkValues(output, [...path, 'output'], names)];
}

export function checkWorkflow(workflow: Workflow): Finding[] {
  const inputs = Object.entries(workflow.inputs).flatMap(([name, { type, default: standard }]) => [
    ...found(['inputs', name], !NAME.test(name) && `An input's name ${NAME_RULE}`),
    ...found(
      ['inputs', name, 'default'],
      standard !== undefined &&
        standard !== null &&
        asType(standard, type) === undefined &&
        `The default of ${quoted(name)} is not of its type, ${type}`,
    ),
  ]);
  return [...inputs, ...checkSteps(workflow, [], inputNamesOf(workflow.inputs))];
}
