/** What actions and conditions that start a program have in common. */
import { checkCommand } from '../command-line.ts';
import type { Condition } from '../files/condition.ts';
import type { Finding, Path } from '../problem.ts';
import { namesIn } from '../template.ts';
import type { ValueName } from '../value-names.ts';
import { quoted } from '../words.ts';
import { checkValues, checkValuesAndSecrets, found } from './values.ts';

const SECRET_IN_ARGUMENTS =
  'A secret reaches a program only through env, because every process on the computer can read arguments';
const SECRET_IN_STDIN = 'A secret reaches a program only through env';

export function checkCommandLine(
  command: string | string[] | undefined,
  path: Path,
  names: ValueName[],
): Finding[] {
  if (command === undefined) return [];
  const values = checkValues(command, path, names, SECRET_IN_ARGUMENTS);
  return values.length > 0 ? values : found(path, checkCommand(command)[0]);
}

export function checkEnvNames(env: Record<string, string> | undefined, path: Path): Finding[] {
  return Object.keys(env ?? {}).flatMap((name) =>
    found(
      [...path, name],
      !/^[^=\s\p{Cc}]+$/u.test(name) && `${quoted(name)} can't be the name of an environment variable`,
    ),
  );
}

export function checkProgram(
  { command, shell, env, stdin }: Pick<Condition, 'command' | 'shell' | 'env' | 'stdin'>,
  path: Path,
  names: ValueName[],
): Finding[] {
  const [inScript] = namesIn(shell);
  return [
    ...checkCommandLine(command, [...path, 'command'], names),
    ...found(
      [...path, 'shell'],
      inScript &&
        `A shell script takes no values, because they would run as code. Add env: { VALUE: "{{${inScript}}}" } and use "$VALUE" in the script`,
    ),
    ...found(
      [...path, 'shell'],
      /^\s*#!(?!.*[/ ]sh\b)/.test(shell ?? '') &&
        'A script runs in /bin/sh, or PowerShell on Windows, whatever its #! line says. For another shell, write command: [bash, -ec, SCRIPT]',
    ),
    ...checkEnvNames(env, [...path, 'env']),
    ...checkValuesAndSecrets(env, [...path, 'env'], names),
    ...checkValues(stdin, [...path, 'stdin'], names, SECRET_IN_STDIN),
  ];
}
