/** What the `command` and `shell` actions, and the conditions of those names, have in common. */
import { homedir } from 'node:os';
import { fillCommand, joinCommand, type CommandLine } from '../../schema/command-line.ts';
import { messageOf } from '../../schema/errors.ts';
import type { PreviewPart } from '../../schema/rpc/runs.ts';
import { render, type Values } from '../../schema/template.ts';
import { formatSize } from '../../schema/units.ts';
import type { ActionContext, Outcome, PreviewContext } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import type { Environment } from './environment.ts';
import { runProcess, STDOUT_LIMIT, type Finished } from './run-process.ts';

const LONGEST_CAUSE = 300;

export interface Program {
  argv: string[];
  env?: Environment;
  /** What errors call it. */
  name: string;
  /** What the transcript shows. */
  text: string;
}

/** Windows PowerShell carries on after a program fails, so the statements are run and checked one by one. */
const POWERSHELL_RUNNER = [
  `$ErrorActionPreference = 'Stop'`,
  `$ProgressPreference = 'SilentlyContinue'`,
  `$OutputEncoding = [Text.UTF8Encoding]::new($false)`,
  // This fails where there is no console.
  `try { [Console]::OutputEncoding = $OutputEncoding; [Console]::InputEncoding = $OutputEncoding } catch {}`,
  `foreach ($unpromptedStatement in [scriptblock]::Create($env:UNPROMPTED_SCRIPT).Ast.EndBlock.Statements) { . ([scriptblock]::Create($unpromptedStatement.Extent.Text)); if ($LASTEXITCODE) { exit $LASTEXITCODE } }`,
].join('; ');

export function programOfCommand(command: CommandLine, values: Values): Program {
  try {
    const argv = fillCommand(command, values, homedir());
    return { argv, name: argv[0]!, text: joinCommand(argv) };
  } catch (error) {
    throw new RunError('invalid_input', messageOf(error));
  }
}

export function programOfScript(script: string): Program {
  const text = render(script, {}, (_value, name) => {
    throw new RunError(
      'invalid_definition',
      `A script takes no {{${name}}}. Pass it through "env" or "stdin"`,
    );
  });
  const common = { name: 'The script', text };
  if (process.platform !== 'win32') return { ...common, argv: ['/bin/sh', '-e', '-c', '--', text] };
  const argv = ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', POWERSHELL_RUNNER];
  return { ...common, argv, env: { UNPROMPTED_SCRIPT: text } };
}

/** Runs it in the context's surroundings, with its output in the transcript. */
export function runProgram({ argv, env, text }: Program, context: ActionContext): Promise<Finished> {
  const { services, surroundings, cwd, run, signal, log } = context;
  log({ type: 'action', text });
  return runProcess(services, {
    argv,
    cwd,
    env: { ...surroundings.env, ...env },
    stdin: surroundings.stdin,
    runId: run.id,
    signal,
    onOutput: (stream, printed) => log({ type: 'output', stream, text: printed }),
  });
}

export function failureOf({ name }: Program, { exitCode, signal, stderr, output }: Finished): RunError {
  const how = exitCode === null ? `was ended by ${signal}` : `exited with code ${exitCode}`;
  const said = stderr || output;
  // From the start of a line, where the end has more than one.
  const cause = said.length > LONGEST_CAUSE ? `…${said.slice(-LONGEST_CAUSE).replace(/^.*\n/, '')}` : said;
  return new RunError('exit_code', `${name} ${how}${cause && `: ${cause}`}`, {
    output,
    exitCode: exitCode ?? undefined,
  });
}

export async function performProgram(program: Program, context: ActionContext): Promise<Outcome> {
  await context.run.beginEffect();
  const finished = await runProgram(program, context);
  const { stdout, output, exitCode } = finished;
  if (finished.leftRunning)
    context.log({ type: 'note', text: 'It left a process in the background, whose output is not kept' });
  if (exitCode !== 0) throw failureOf(program, finished);
  if (finished.cut) {
    const message = `${program.name} ran to its end, but printed more than the ${formatSize(STDOUT_LIMIT)} that a result can hold. Have it write to a file`;
    throw new RunError('too_large', message, { output, exitCode });
  }
  return { result: stdout.trim(), output, exitCode };
}

export function previewSurroundings({ cwd, surroundings: { env, stdin } }: PreviewContext): PreviewPart[] {
  const variables = Object.entries(env ?? {}).map(([name, value]) => `${name}=${value}`);
  return [
    { label: 'Folder', content: cwd },
    { label: 'Environment', content: variables.join('\n') },
    { label: 'Standard input', content: stdin ?? '' },
  ].filter(({ content }) => content);
}
