/** Hands the work to a coding agent over the Agent Client Protocol. Heavy, so load this with `import()`. */
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { build } from '../../schema/build.ts';
import { messageOf } from '../../schema/errors.ts';
import type { ContentPart, ModelMessage } from '../../schema/model.ts';
import type { Outcome } from '../actions/action.ts';
import { readAnswer } from '../models/answer.ts';
import { estimateTokens } from '../models/call.ts';
import { invalidAnswer, learnSecrets, logMessage } from '../models/conversation.ts';
import { checkTokens } from '../models/limits.ts';
import { openingOf, type Brief } from '../models/prompt.ts';
import { tailOf } from '../models/thread.ts';
import { programOfCommand } from '../processes/program.ts';
import { RunError } from '../run-error.ts';
import { serverSettings } from '../tools/mcp-settings.ts';
import { startPiped } from '../tools/piped-child.ts';
import type { ToolContext } from '../tools/tool.ts';
import { strictestMode, type Launch } from './acp-launch.ts';
import { AcpTurn } from './acp-turn.ts';

const STOP_REASONS: Record<string, [reason: string, words: string]> = {
  max_tokens: ['limit', 'reached its own limit of tokens'],
  max_turn_requests: ['limit', 'reached its own limit of steps'],
  refusal: ['model_refused', 'declined to go on'],
};

type Agent = Parameters<Parameters<ReturnType<typeof acp.client>['connectWith']>[1]>[0];

const pairsOf = (map: Record<string, string> = {}): { name: string; value: string }[] =>
  Object.entries(map).map(([name, value]) => ({ name, value }));

async function mcpServerOf(name: string, context: ToolContext): Promise<acp.McpServer> {
  const { command, env, url, headers } = await serverSettings(name, context);
  if (command === undefined) return { type: 'http', name, url: url!, headers: pairsOf(headers) };
  const [program, ...args] = programOfCommand(command, {}).argv;
  return { name, command: program!, args, env: pairsOf(env) };
}

/** Agents offer their modes as such, or as a setting. */
async function restrict(
  agent: Agent,
  { sessionId, modes, configOptions }: acp.NewSessionResponse,
  readOnly: boolean,
): Promise<void> {
  const setting = configOptions?.find(({ category }) => category === 'mode');
  const ofSetting =
    setting?.type === 'select'
      ? setting.options.flatMap((option) => ('value' in option ? option : option.options))
      : [];
  const mode = strictestMode(
    modes?.availableModes.map(({ id }) => id) ?? ofSetting.map(({ value }) => value),
    readOnly,
  );
  if (mode === undefined) return;
  if (modes) await agent.request('session/set_mode', { sessionId, modeId: mode });
  else await agent.request('session/set_config_option', { sessionId, configId: setting!.id, value: mode });
}

async function converse(
  agent: Agent,
  parts: ContentPart[],
  mcpServers: acp.McpServer[],
  context: ToolContext,
): Promise<acp.PromptResponse> {
  const { agentCapabilities } = await agent.request('initialize', {
    protocolVersion: acp.PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo: { name: 'unprompted', version: build.version },
  });
  if (parts.some(({ type }) => type === 'image') && !agentCapabilities?.promptCapabilities?.image)
    throw new Error("it can't read the attached images");
  const session = await agent.request('session/new', { cwd: context.cwd, mcpServers });
  await restrict(agent, session, context.permissions.readOnly);
  const prompt = parts.map((part): acp.ContentBlock =>
    part.type === 'text'
      ? { type: 'text', text: context.services.secrets.mask.text(part.text) }
      : { type: 'image', mimeType: part.mediaType, data: part.base64 },
  );
  // It need not ask before it acts, so anything may happen from here on.
  await context.run.beginEffect();
  return agent.request('session/prompt', { sessionId: session.sessionId, prompt });
}

/** The protocol has no roles, so earlier exchanges are retold. */
function retell(message: ModelMessage): ContentPart[] {
  if (message.role === 'user')
    return [{ type: 'text', text: 'An earlier run was asked:' }, ...message.content];
  return [{ type: 'text', text: `It answered: ${message.text}` }];
}

async function drive(
  launch: Launch,
  parts: ContentPart[],
  turn: AcpTurn,
  context: ToolContext,
): Promise<acp.PromptResponse> {
  const servers: acp.McpServer[] = [];
  for (const name of context.permissions.servers) servers.push(await mcpServerOf(name, context));
  const child = await startPiped(launch.argv, { ...launch.env, ...context.surroundings.env }, context);
  const { stdin, stdout } = child.process;
  let fault: unknown;
  const endEarly = (error: unknown): acp.RequestPermissionResponse => {
    fault ??= error;
    void child.end();
    return { outcome: { outcome: 'cancelled' } };
  };
  try {
    const response = await acp
      .client({ name: 'unprompted' })
      .onNotification('session/update', ({ params }) => {
        try {
          turn.update(params.update);
        } catch (error) {
          endEarly(error);
        }
      })
      .onRequest('session/request_permission', ({ params }) => turn.permit(params).catch(endEarly))
      .connectWith(acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout)), (agent) =>
        converse(agent, parts, servers, context),
      );
    if (fault) throw fault;
    return response;
  } catch (error) {
    await child.end();
    context.signal.throwIfAborted();
    throw (
      fault ?? new RunError('agent_error', `${launch.name} failed: ${messageOf(error)}${child.lastWords()}`)
    );
  } finally {
    await child.end();
    turn.endMessage();
    await turn.recordChanges();
  }
}

export async function runCodingAgent(launch: Launch, brief: Brief, context: ToolContext): Promise<Outcome> {
  const { system, content, form } = await openingOf(brief, context);
  await learnSecrets(context);
  logMessage(context, 'system', [{ type: 'text', text: system }]);
  logMessage(context, 'user', content);
  const parts: ContentPart[] = [
    { type: 'text', text: system },
    ...tailOf(context).flatMap(retell),
    ...content,
  ];
  const turn = new AcpTurn(context);
  turn.tokens = estimateTokens({ system: '', messages: [{ role: 'user', content: parts }] });
  checkTokens(context, turn.tokens);
  const { stopReason } = await drive(launch, parts, turn, context).finally(
    () => (context.run.usage.tokens += Math.ceil(turn.tokens)),
  );
  const text = turn.endMessage();
  if (stopReason !== 'end_turn') {
    const [reason, words] = STOP_REASONS[stopReason] ?? ['agent_error', 'stopped before it finished'];
    throw new RunError(reason, `${launch.name} ${words}`, { output: text });
  }
  const read = readAnswer(text, form);
  if ('fault' in read) throw invalidAnswer(launch.name, read.fault, text);
  return read;
}
