import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { splitCommand } from '../../schema/command-line.ts';
import type { Condition } from '../../schema/files/condition.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
import { stringsIn } from '../../schema/json.ts';
import { KB, MB } from '../../schema/units.ts';
import { hashOf } from '../disk.ts';
import { resolvePath } from './definition.ts';
import type { Plan } from './plan.ts';

const SCRIPT_ENDING =
  /\.(?:[cm]?[jt]s|(?:ba|z|fi|k)?sh|py|rb|pl|php|lua|r|awk|go|java|swift|ps1|bat|cmd|exe|jar|mk)$/i;
const INTERPRETER =
  /(?:^|[/\\])(?:(?:ba|z|da|k|fi)?sh|source|\.|node|deno|bun|tsx|python[\d.]*|ruby|perl|php|pwsh|powershell)(?:\.exe)?$/i;
/** Programs that take what they run from a file that the command does not name. */
const RUNS_FROM: Record<string, string[]> = {
  npm: ['package.json'],
  pnpm: ['package.json'],
  yarn: ['package.json'],
  bun: ['package.json'],
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
};
const LONGEST_SHOWN = 256 * KB;
const LARGEST_HASHED = 64 * MB;

/** A covered file's path, and its text or what stands for it. */
export type Covered = Record<string, string>;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !/^\.\.($|[/\\])/.test(route) && !isAbsolute(route);
}

const wordsOfScript = (script: string): string[][] =>
  script
    .split(/[\n;|&()`]+/)
    .map((line) =>
      [...line.matchAll(/"([^"]*)"|'([^']*)'|[^\s<>"']+/g)].map((match) => match[1] ?? match[2] ?? match[0]),
    );

function commandsOf(runner: Condition): string[][] {
  const nested = [...(runner.any ?? []), ...(runner.not ? [runner.not] : [])].flatMap(commandsOf);
  return [
    ...nested,
    ...(runner.command ? [splitCommand(runner.command)] : []),
    ...wordsOfScript(runner.shell ?? ''),
  ];
}

/** The words of a command that are code. Its data files are left out, or each change to one would need approval. */
function scriptsIn(words: string[]): string[] {
  const [program = '', ...rest] = words;
  const interpreted = words.flatMap((word, index) =>
    INTERPRETER.test(word) ? (words.slice(index + 1).find((next) => !next.startsWith('-')) ?? []) : [],
  );
  const runsScripts = /^(?:npm|pnpm|yarn|bun)$/.test(program)
    ? !/^(?:install|ci|i|outdated|audit)$/.test(rest[0] ?? 'install')
    : true;
  const implied = runsScripts && Object.hasOwn(RUNS_FROM, program) ? RUNS_FROM[program]! : [];
  return [program, ...interpreted, ...rest.filter((word) => SCRIPT_ENDING.test(word)), ...implied];
}

function contentOf(file: string): string | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return undefined;
    if (stats.size > LARGEST_HASHED) return `(${stats.size} bytes, changed ${stats.ctime.toISOString()})`;
    const bytes = readFileSync(file);
    if (bytes.length > LONGEST_SHOWN || bytes.includes(0))
      return `(${bytes.length} bytes, fingerprint ${hashOf(bytes)})`;
    // Of a manifest only the scripts run, and its dependencies change with every pull.
    return /[/\\]package\.json$/.test(file) ? scriptsOfManifest(bytes.toString()) : bytes.toString();
  } catch {
    return undefined;
  }
}

function scriptsOfManifest(text: string): string {
  try {
    return JSON.stringify({ scripts: JSON.parse(text.replace(/^\uFEFF/, '')).scripts }, null, 2);
  } catch {
    return text;
  }
}

/** The paths in the workspace that the plan may run or read as instructions. They need not exist. */
export function scriptPathsOf({ automation, uses, shelves }: Plan): string[] {
  const { scope, spec } = automation;
  if (scope === HOME_SCOPE) return [];
  const actions = uses.actions.map(({ action }) => action);
  const tasksFile = join(scope, '.vscode', 'tasks.json');
  const usesTasks = actions.some(({ task }) => task !== undefined);
  const tasks = (usesTasks && contentOf(tasksFile)) || '';
  const commands = [
    ...[
      ...spec.only_when,
      ...actions,
      ...actions.flatMap((action) => ('if' in action ? (action.if ?? []) : [])),
    ].flatMap(commandsOf),
    ...actions.flatMap(({ agent }) => (agent?.acp ? [splitCommand(agent.acp)] : [])),
    // Any task can depend on any other, so each string in the file is read as a command.
    ...(usesTasks ? tasksAsCommands(tasks) : []),
  ];
  const folders = [spec.when.folder?.path, ...actions.map(({ cwd }) => cwd)].map((folder) =>
    resolvePath(scope, folder ?? '.'),
  );
  const scripts = commands
    .flatMap(scriptsIn)
    .flatMap((word) => [...new Set([scope, ...folders])].map((folder) => resolvePath(folder, word)));
  const knowledge = uses.agents
    .flatMap((key) => stringsIn(shelves.shelf.agent(key)?.knowledge))
    .map((path) => resolvePath(scope, path));
  const ofTasks = usesTasks
    ? [
        tasksFile,
        ...(/"npm[":]/.test(JSON.stringify(actions.map(({ task }) => task)) + tasks)
          ? [join(scope, 'package.json')]
          : []),
      ]
    : [];
  return [...new Set([...ofTasks, ...scripts, ...knowledge])].filter(
    (path) => path !== scope && isInside(scope, path),
  );
}

function tasksAsCommands(tasks: string): string[][] {
  const strings =
    tasks.replaceAll(/\$\{workspace(?:Folder|Root)\}/g, '.').match(/"(?:[^"\\\n]|\\.)*"/g) ?? [];
  return strings.flatMap((text) => wordsOfScript(text.slice(1, -1).replaceAll(/\\(.)/g, '$1')));
}

/** All that an approval of this plan covers: its definitions as loaded, and its scripts as they are on disk now. */
export function coveredBy(plan: Plan, automationText: string): Covered {
  const { automation, uses, shelves } = plan;
  const covered: Covered = { [automation.file]: automationText };
  const library = [
    ...uses.workflows.map((key) => shelves.file('workflow', key)),
    ...uses.agents.map((key) => shelves.file('agent', key)),
  ];
  for (const source of library) if (source) covered[source.file] = source.text;
  for (const path of scriptPathsOf(plan)) {
    const content = contentOf(path);
    if (content !== undefined) covered[path] ??= content;
  }
  return covered;
}
