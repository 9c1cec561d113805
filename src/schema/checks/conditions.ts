import { messageOf } from '../errors.ts';
import { OPERATORS, type Condition } from '../files/condition.ts';
import type { Finding, Path } from '../problem.ts';
import type { ValueName } from '../value-names.ts';
import { listOf } from '../words.ts';
import { checkProgram } from './programs.ts';
import { checkName, checkValues, found, isSecret } from './values.ts';

/** Some patterns compile only with Unicode syntax, and some only without. Either will do. */
function patternFault(pattern: string): string | undefined {
  if (/^\/.+\/(i|g|gi|ig)$/.test(pattern))
    return 'Write "matches" without the slashes and flags around it. It always ignores case';
  const faults = ['i', 'iu'].map((flags) => {
    try {
      return void new RegExp(pattern, flags);
    } catch (error) {
      return `"matches" is not a regular expression: ${messageOf(error).split(': ').at(-1)}`;
    }
  });
  return faults[1] && faults[0];
}

function checkComparison(condition: Condition, path: Path, names: ValueName[]): Finding[] {
  const { value } = condition;
  const given = OPERATORS.filter((operator) => condition[operator] !== undefined);
  if (value === undefined)
    return given.flatMap((key) => found([...path, key], `"${key}" only goes with "value"`));
  if (given.length === 0) return found(path, `This condition needs one of ${listOf(OPERATORS, 'or')}`);
  if (given.length > 1)
    return found(
      [...path, given[1]!],
      `A condition takes one test, but this has ${listOf(given, 'and')}. Write a condition for each`,
    );
  const operand = condition[given[0]!];
  const at = [...path, given[0]!];
  return [
    ...(isSecret(value)
      ? found([...path, 'value'], "A condition can't test a secret: history shows the value that it saw")
      : checkName({ name: value, path: [...path, 'value'] }, names)),
    ...found(at, Array.isArray(operand) && operand.length === 0 && `"${given[0]}" can't be empty`),
    ...found(at, condition.matches && patternFault(condition.matches)),
    ...checkValues(operand, at, names),
  ];
}

function checkCondition(condition: Condition, path: Path, names: ValueName[]): Finding[] {
  const { not, any, command, shell } = condition;
  const strays =
    command === undefined && shell === undefined
      ? (['env', 'stdin'] as const).filter((key) => condition[key] !== undefined)
      : [];
  return [
    ...checkComparison(condition, path, names),
    ...strays.flatMap((key) => found([...path, key], `"${key}" only goes with "command" or "shell"`)),
    ...checkProgram(condition, path, names),
    ...(not ? checkCondition(not, [...path, 'not'], names) : []),
    ...checkConditions(any, [...path, 'any'], names),
  ];
}

export function checkConditions(
  conditions: Condition[] | undefined,
  path: Path,
  names: ValueName[],
): Finding[] {
  return (conditions ?? []).flatMap((condition, index) => checkCondition(condition, [...path, index], names));
}
