import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { splitCommand } from '../../schema/command-line.ts';
import type { Condition } from '../../schema/files/condition.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
import { stringsIn } from '../../schema/json.ts';
import { KB, MB } from '../../schema/units.ts';
import { hashOf, readStart } from '../disk.ts';
import { resolvePath } from './definition.ts';
import type { Plan } from './plan.ts';

const SCRIPT_ENDING =
  /\.(?:[cm]?[jt]s|(?:ba|z|fi|k)?sh|py|rb|pl|php|lua|r|awk|go|java|swift|ps1|bat|cmd|exe|jar|mk)$/i;
const INTERPRETER =
  /^(?:(?:ba|z|da|k|fi)?sh|source|node|deno|bun|tsx|python[\d.]*|ruby|perl|php|pwsh|powershell)$/i;
/** Programs that take what they run from a file that the command does not name. */
const RUNS_FROM: Record<string, string[]> = {
  npm: ['package.json'],
  pnpm: ['package.json'],
  yarn: ['package.json'],
  bun: ['package.json'],
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
};
const TASKS_FILE = '.vscode/tasks.json';
const LONGEST_SHOWN = 256 * KB;
const LARGEST_HASHED = 64 * MB;

/** A covered file's path, and its text or what stands for it. */
export type Covered = Record<string, string>;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !/^\.\.($|[/\\])/.test(route) && !isAbsolute(route);
}

/** Quotes only join, and `=` splits, so that `sh -c "./run x"` and `--config=x.js` show their files too. */
function commandsInText(text: string): string[][] {
  return text
    .replaceAll(/\$\{?(?:PWD|workspaceFolder|workspaceRoot)\}?/g, '.')
    .split(/[\n;|&()`]+/)
    .map((line) =>
      [...line.matchAll(/"([^"]*)"|'([^']*)'|[^\s<>"'=]+/g)].map((at) => at[1] ?? at[2] ?? at[0]),
    );
}

function commandsOf({ any = [], not, command, shell = '' }: Condition): string[][] {
  const nested = [...any, ...(not ? [not] : [])].flatMap(commandsOf);
  return [...nested, ...(command ? [splitCommand(command)] : []), ...commandsInText(shell)];
}

/** Any task can depend on any other, so each string in the file is read as a command. */
function commandsOfTasks(file: string): string[][] {
  const strings = contentOf(file)?.match(/"(?:[^"\\\n]|\\.)*"/g) ?? [];
  return strings.flatMap((text) => commandsInText(text.slice(1, -1).replaceAll(/\\(.)/g, '$1')));
}

function commandsOfPlan({ automation: { spec, scope }, uses, shelves }: Plan): string[][] {
  const actions = uses.actions.map(({ action }) => action);
  const conditions = actions.flatMap((action) => ('if' in action ? (action.if ?? []) : []));
  const agents = [...actions.map(({ agent }) => agent), ...uses.agents.map(shelves.shelf.agent)];
  const tasks = actions.flatMap(({ task }) => task ?? []);
  const commands = [
    ...[...spec.only_when, ...conditions, ...actions].flatMap(commandsOf),
    ...actions.flatMap(({ agent }) => (agent?.acp ? [splitCommand(agent.acp)] : [])),
    ...agents
      .flatMap((agent) => agent?.tools ?? [])
      .flatMap((tool) => (typeof tool === 'string' ? [] : [splitCommand(tool.run)])),
    // The editor's own tasks are labelled "npm: build".
    ...tasks.map((label) => [label.split(':')[0]!]),
    ...(tasks.length > 0 ? [[TASKS_FILE], ...commandsOfTasks(join(scope, TASKS_FILE))] : []),
  ];
  const inArguments = commands.flat().filter((word) => /[\s=]/.test(word));
  return [...commands, ...inArguments.flatMap(commandsInText)];
}

/** The words of a command that are code by their place or name, and the files that its programs imply. */
function scriptsIn(words: string[]): string[] {
  const installsOnly = /^(?:install|ci|i)$/.test(words[1] ?? '') && words.includes('--ignore-scripts');
  return words.flatMap((word, index) => {
    const program = basename(word).replace(/\.(?:exe|cmd)$/i, '');
    const script =
      INTERPRETER.test(program) || (word === '.' && index === 0)
        ? words.slice(index + 1).find((next) => !next.startsWith('-'))
        : undefined;
    return [
      ...(index === 0 || SCRIPT_ENDING.test(word) ? [word] : []),
      ...(script ? [script] : []),
      ...(Object.hasOwn(RUNS_FROM, program) && !installsOnly ? RUNS_FROM[program]! : []),
    ];
  });
}

/** A script is known by its first line. */
function kindOf(path: string): 'folder' | 'script' | 'missing' | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    if (!stats.isFile()) return stats.isDirectory() ? 'folder' : undefined;
    return readStart(path, 2) === '#!' ? 'script' : undefined;
  } catch {
    return undefined;
  }
}

function contentOf(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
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

/**
 * The paths in the workspace that the plan may run or read as instructions. They need not exist. Data files are
 * left out, or each change to one would need approval.
 */
export function scriptPathsOf(plan: Plan): string[] {
  const { automation, uses, shelves } = plan;
  const { scope, spec } = automation;
  if (scope === HOME_SCOPE) return [];
  const within = (folders: string[], words: string[]): string[] =>
    [...new Set(folders.flatMap((folder) => words.map((word) => resolvePath(folder, word))))].filter((path) =>
      isInside(scope, path),
    );
  const commands = commandsOfPlan(plan);
  const words = [...new Set(commands.flat())];
  const cwds = stringsIn(['.', spec.when.folder?.path, uses.actions.map(({ action }) => action.cwd)]).map(
    (folder) => resolvePath(scope, folder),
  );
  // A command can move on to any folder that it names, as `cd api` and `make -C api` do.
  const folders = [...cwds, ...within(cwds, words).filter((path) => kindOf(path) === 'folder')];
  const knowledge = uses.agents.flatMap((key) => {
    const file = shelves.file('agent', key);
    return file ? within([scope, dirname(file.file)], file.checked.value?.knowledge ?? []) : [];
  });
  const scripts = [
    ...within(folders, commands.flatMap(scriptsIn)),
    // What is missing may arrive as a script, so its folder must be watched.
    ...within(folders, words).filter((path) => ['script', 'missing'].includes(kindOf(path) ?? '')),
  ];
  return [...new Set([...scripts, ...knowledge])].filter((path) => path !== scope);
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
