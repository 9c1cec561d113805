import type { Workflow } from '../files/workflow.ts';
import type { Json } from '../json.ts';
import { suggestion } from '../nearest.ts';
import type { Finding, Path } from '../problem.ts';
import { loneName, namesIn } from '../template.ts';
import { asType, describeType } from '../value-types.ts';
import { listOf } from '../words.ts';

/** A call's inputs against those that the workflow declares. `path` leads to the call's `workflow`. */
export function checkInputs(
  name: string,
  given: Record<string, Json>,
  { inputs }: Workflow,
  path: Path,
): Finding[] {
  const invalid = (input: string, message: string): Finding[] => [
    { message, path: [...path, 'inputs', input], code: 'invalid_input' },
  ];
  const declared = Object.keys(inputs);
  const unknown = Object.keys(given)
    .filter((input) => !Object.hasOwn(inputs, input))
    .flatMap((input) =>
      invalid(
        input,
        `The workflow "${name}" has no input "${input}"${suggestion(input, declared, `. It has ${listOf(declared, 'and') || 'none'}`)}`,
      ),
    );
  const unfit = Object.entries(inputs).flatMap(([input, { type, required, default: standard }]) => {
    const value = Object.hasOwn(given, input) ? given[input]! : null;
    if (value === null)
      return required && standard === undefined
        ? invalid(input, `Not set: the workflow "${name}" requires the input "${input}"`)
        : [];
    // What a value holds is known only when it runs.
    if (typeof value === 'string' && (loneName(value) || (namesIn(value).length > 0 && type !== 'object')))
      return [];
    return asType(value, type) === undefined
      ? invalid(input, `The input "${input}" of the workflow "${name}" must be ${describeType(type)}`)
      : [];
  });
  return [...unknown, ...unfit];
}
