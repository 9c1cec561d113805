/** Where `{{values}}` may stand, and which. */
import { suggestion } from '../nearest.ts';
import type { Finding, Path } from '../problem.ts';
import { namesIn } from '../template.ts';
import { isAmong, type ValueName } from '../value-names.ts';
import { listOf } from '../words.ts';

export const SECRET_IN_PROMPT =
  "A secret can't go in a prompt or instructions: the model's provider would read it, and history would keep it";
const SECRET_ELSEWHERE =
  "A secret can't go here, where it would be stored or shown. Put it in env, or in an http request";
const SECRET_NAME = /^[\w-]+$/;
export const LOOKS_LIKE_A_KEY =
  /^(?:whsec_|sk-|[sr]k_(?:live|test)_|xox[a-z]-|gh[pousr]_|github_pat_|glpat-|shpss_|gsk_|AIza|[\da-f]{32,}$)/;

export const isSecret = (name: string): boolean => name === 'secrets' || name.startsWith('secrets.');

/** One finding if `message` is given, else none. */
export function found(path: Path, message: string | false | undefined): Finding[] {
  return message ? [{ message, path }] : [];
}

/** Each value named inside `settings`, with the path of the text that names it. */
export function namesAt(settings: unknown, path: Path): { name: string; path: Path }[] {
  if (typeof settings === 'string') return [...new Set(namesIn(settings))].map((name) => ({ name, path }));
  if (typeof settings !== 'object' || settings === null) return [];
  return Object.entries(settings).flatMap(([key, inner]) =>
    namesAt(inner, [...path, Array.isArray(settings) ? Number(key) : key]),
  );
}

const rootOf = (name: string): string => name.split('.')[0]!;

function explainUnknown(name: string, names: ValueName[]): string {
  const all = names.map((known) => known.name);
  const siblings = all.filter((known) => rootOf(known) === rootOf(name));
  const choices = siblings.length > 0 ? siblings : [...new Set(all.map(rootOf))];
  const byEnding = all.find((known) => known.endsWith(`.${name}`));
  const otherwise = `. There ${choices.length === 1 ? 'is' : 'are'} ${listOf(choices.slice(0, 16), 'and')}`;
  return `There is no value "${name}" here${suggestion(byEnding ?? name, all, otherwise)}`;
}

/** A suggestion compares the name with every other, so it is worked out only for the findings that are shown. */
export function checkName({ name, path }: { name: string; path: Path }, names: ValueName[]): Finding[] {
  if (isAmong(name, names)) return [];
  return [
    {
      path,
      get message(): string {
        return explainUnknown(name, names);
      },
    },
  ];
}

function secretFault(name: string): string | undefined {
  return SECRET_NAME.test(name.slice('secrets.'.length))
    ? undefined
    : 'Name one secret, as in {{secrets.API_KEY}}';
}

/** Text that takes values but no secret. `ifSecret` says why not. */
export function checkValues(
  settings: unknown,
  path: Path,
  names: ValueName[],
  ifSecret = SECRET_ELSEWHERE,
): Finding[] {
  return namesAt(settings, path).flatMap((used) =>
    isSecret(used.name) ? found(used.path, ifSecret) : checkName(used, names),
  );
}

export function checkValuesAndSecrets(settings: unknown, path: Path, names: ValueName[]): Finding[] {
  return namesAt(settings, path).flatMap((used) =>
    isSecret(used.name) ? found(used.path, secretFault(used.name)) : checkName(used, names),
  );
}

/** Text that is read before there is any event. */
export function checkOnlySecrets(settings: unknown, path: Path): Finding[] {
  return namesAt(settings, path).flatMap((used) =>
    found(
      used.path,
      isSecret(used.name)
        ? secretFault(used.name)
        : `Only {{secrets.NAME}} can go here, not {{${used.name}}}`,
    ),
  );
}

export function checkFixed(settings: unknown, path: Path): Finding[] {
  return namesAt(settings, path).map((used) => ({
    message: `"${used.path.findLast((step) => typeof step === 'string')}" must be written out, so it can't hold {{${used.name}}}`,
    path: used.path,
  }));
}

/** The message never repeats what was typed, which may be the secret. */
export function checkSecretName(name: string | undefined, path: Path): Finding[] {
  const isWrong = name !== undefined && (!SECRET_NAME.test(name) || LOOKS_LIKE_A_KEY.test(name));
  return found(
    path,
    isWrong &&
      `"${path.at(-1)}" takes a secret's name, such as MY_KEY, never the secret itself. Store that with "unprompted secret set MY_KEY"`,
  );
}
