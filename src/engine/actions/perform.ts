import type { Action, Step } from '../../schema/files/action.ts';
import { mapStrings } from '../../schema/json.ts';
import { actionKindOf } from '../../schema/kinds.ts';
import type { PreviewPart } from '../../schema/rpc/runs.ts';
import { printValue, render, secretsIn } from '../../schema/template.ts';
import { runAsProblem } from '../agents/run-as.ts';
import { baseFolderOf, resolvePath } from '../definitions/definition.ts';
import { makePrivateFolder } from '../disk.ts';
import { RunError } from '../run-error.ts';
import type { ActionContext, Outcome, PreviewContext } from './action.ts';
import { keptFolderOf } from './context.ts';
import { loadAction } from './registry.ts';

/** Steps ask for their own secrets when their turn comes. */
const ownSecretsOf = (action: Action): string[] => secretsIn({ ...action, steps: undefined });

/** The context for `action`: its own surroundings over the parent's, and its secrets. */
function surround<Context extends PreviewContext>(
  action: Action,
  parent: Context,
  secrets: Record<string, string>,
): Context {
  const values = { ...parent.values, secrets };
  const inherited = parent.surroundings;
  const env = mapStrings(action.env ?? {}, (text) => render(text, values)) as Record<string, string>;
  return {
    ...parent,
    values,
    cwd: action.cwd === undefined ? parent.cwd : resolveCwd(render(action.cwd, values), parent),
    surroundings: {
      // Set once a `cwd` or worktree is in force, so that a step's relative `cwd` starts there.
      cwd: action.cwd ?? (action.worktree ? '.' : inherited.cwd),
      env: { ...inherited.env, ...env },
      stdin: action.stdin === undefined ? inherited.stdin : render(action.stdin, values),
      hosts: action.hosts ?? inherited.hosts,
      run_as: action.run_as ?? inherited.run_as,
      allow_untrusted_input: action.allow_untrusted_input ?? inherited.allow_untrusted_input,
    },
  };
}

function resolveCwd(path: string, parent: PreviewContext): string {
  return resolvePath(
    parent.surroundings.cwd === undefined ? baseFolderOf(parent.automation.scope) : parent.cwd,
    path,
  );
}

/** Reads an action's secrets and settles where it runs, without running it. */
export async function prepareAction(action: Action | Step, parent: ActionContext): Promise<ActionContext> {
  const { services, run, signal, automation } = parent;
  const problem = runAsProblem(action.run_as, parent);
  if (problem) throw new RunError('invalid_definition', problem);
  const secrets: Record<string, string> = {};
  for (const name of ownSecretsOf(action)) {
    const stored = services.secrets.nameFor(name, action.run_as ?? parent.surroundings.run_as);
    secrets[name] = await services.secrets.require(stored, run, signal);
  }
  const context = surround(action, parent, secrets);
  if (context.cwd === keptFolderOf(services.home, automation.key, 'work')) makePrivateFolder(context.cwd);
  return context;
}

/** Runs an automation's action or a workflow's step. With no action, the event's text is the result. */
export async function performAction(
  action: Action | Step | undefined,
  parent: ActionContext,
): Promise<Outcome> {
  const kind = actionKindOf(action);
  if (!action || !kind) return { result: printValue(parent.values.text) };
  const context = await prepareAction(action, parent);
  const module = await loadAction(kind);
  const settings = (action as Action)[kind];
  const run = (cwd: string): Promise<Outcome> => module.run(settings, { ...context, cwd });
  context.signal.throwIfAborted();
  return action.worktree ? (await import('./worktree.ts')).inWorktree(context, run) : run(context.cwd);
}

export async function previewAction(
  action: Action | Step | undefined,
  parent: PreviewContext,
): Promise<PreviewPart[]> {
  const kind = actionKindOf(action);
  if (!action || !kind) return [{ label: 'Text', content: printValue(parent.values.text) }];
  const secrets = Object.fromEntries(ownSecretsOf(action).map((name) => [name, `(secret ${name})`]));
  return (await loadAction(kind)).preview((action as Action)[kind], surround(action, parent, secrets));
}
