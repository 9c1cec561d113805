import type { Action, Step } from '../files/action.ts';
import type { ActionSettings } from '../kinds.ts';
import type { Finding, Path } from '../problem.ts';
import type { ValueName } from '../value-names.ts';
import { checkProgram } from './programs.ts';
import { checkTools } from './tools.ts';
import { checkHeaders, checkHosts, checkUrl } from './urls.ts';
import { checkFixed, checkValues, checkValuesAndSecrets, found, SECRET_IN_PROMPT } from './values.ts';

function checkHttp(http: ActionSettings<'http'>, path: Path, names: ValueName[]): Finding[] {
  const hasBody = http.json !== undefined || http.body !== undefined;
  return [
    ...checkValuesAndSecrets(http, path, names),
    ...checkUrl(http.url, [...path, 'url']),
    ...checkHeaders(http.headers, [...path, 'headers']),
    ...found(
      [...path, 'body'],
      http.json !== undefined && http.body !== undefined && 'A request takes "json" or "body", not both',
    ),
    ...found(
      [...path, 'method'],
      hasBody && /^(?:GET|HEAD)$/.test(http.method ?? '') && `A ${http.method} request can't have a body`,
    ),
  ];
}

function checkAgent(agent: ActionSettings<'agent'>, path: Path, names: ValueName[]): Finding[] {
  const { instructions, attach, folders, name, model, acp, tools } = agent;
  return [
    ...checkValues({ instructions, attach, folders }, path, names, SECRET_IN_PROMPT),
    ...checkFixed({ name, model, acp }, path),
    ...checkProgram({ command: acp }, path, names).map((finding) => ({ ...finding, path: [...path, 'acp'] })),
    ...checkTools(tools, [...path, 'tools']),
    ...found(
      [...path, 'model'],
      model !== undefined &&
        acp !== undefined &&
        'An "acp" agent brings its own model, so remove "model" or "acp"',
    ),
  ];
}

/** One action and what stands beside it, less its steps. */
export function checkAction(action: Action | Step, path: Path, names: ValueName[]): Finding[] {
  const {
    ask,
    agent,
    http,
    workflow,
    task,
    editor_command: editorCommand,
    cwd,
    hosts,
    run_as: runAs,
  } = action;
  return [
    ...checkProgram(action, path, names),
    ...checkValues({ prompt: ask?.prompt, attach: ask?.attach }, [...path, 'ask'], names, SECRET_IN_PROMPT),
    ...(agent ? checkAgent(agent, [...path, 'agent'], names) : []),
    ...(http ? checkHttp(http, [...path, 'http'], names) : []),
    ...checkValues(
      { cwd, workflow: { inputs: workflow?.inputs }, editor_command: { args: editorCommand?.args } },
      path,
      names,
    ),
    // A value here would let an event choose what runs, or with what rights.
    ...checkFixed(
      {
        ask: { model: ask?.model },
        workflow: { name: workflow?.name },
        editor_command: { command: editorCommand?.command },
        task,
        hosts,
        run_as: runAs,
      },
      path,
    ),
    ...checkHosts(hosts, [...path, 'hosts']),
  ];
}
