import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { messageOf } from '../../schema/errors.ts';
import type { Json } from '../../schema/json.ts';
import { tokensOf } from '../models/call.ts';
import { checkTokens, stepLimit } from '../models/limits.ts';
import { clipMarked } from '../models/outside.ts';
import { keepCopy, recordNewState } from '../tools/changes.ts';
import { Refusal } from '../tools/refusal.ts';
import { LONGEST_RESULT, type ToolContext } from '../tools/tool.ts';
import { judgeRequest } from './acp-rule.ts';
import { tellOfRefusal } from './refusals.ts';

interface Call {
  known: ToolCallUpdate;
  started: number;
  logged?: boolean;
  over?: boolean;
}

/** What a coding agent says and does, turned into the run's transcript and held to its limits. */
export class AcpTurn {
  /** A rough count, as most agents report none. */
  tokens = 0;
  private lastMessage = '';
  private unlogged = '';
  private steps = 0;
  private readonly calls = new Map<string, Call>();
  /** For each file that it was allowed to change, the copy from before. */
  private readonly copies = new Map<string, string | undefined>();

  constructor(private readonly context: ToolContext) {}

  /** Throws once a limit is passed. */
  update(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.unlogged += update.content.text;
      this.context.log({ type: 'delta', text: update.content.text });
      checkTokens(this.context, (this.tokens += tokensOf(update.content.text)));
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const call = this.note(update);
      if (update.status !== 'completed' && update.status !== 'failed') return;
      const texts = (call.known.content ?? []).flatMap((part) =>
        part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
      );
      this.end(call, update.status === 'completed' ? 'done' : 'failed', texts.join('\n'));
    }
  }

  /** It never picks "always", so each call is judged. */
  async permit({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const call = this.note(toolCall);
    let kind: 'allow_once' | 'reject_once' = 'allow_once';
    try {
      for (const path of judgeRequest(call.known, this.context.permissions))
        if (!this.copies.has(path)) this.copies.set(path, await keepCopy(path, this.context));
      this.announce(call);
    } catch (error) {
      kind = 'reject_once';
      this.end(call, 'refused', `Refused: ${messageOf(error)}`);
      if (error instanceof Refusal) await tellOfRefusal(error, this.context);
    }
    const option = this.context.signal.aborted ? undefined : options.find((offered) => offered.kind === kind);
    return {
      outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
    };
  }

  /** Logs what it has said since its last call, and gives the last thing that it said. */
  endMessage(): string {
    const text = this.unlogged.trim();
    this.unlogged = '';
    if (text)
      this.context.log({ type: 'message', role: 'assistant', text, model: this.context.run.usage.model });
    return (this.lastMessage = text || this.lastMessage);
  }

  /** Once the agent is gone, however it ended. */
  async recordChanges(): Promise<void> {
    for (const [path, before] of this.copies)
      await recordNewState(path, before, this.context).catch(this.context.services.report);
  }

  private note(update: ToolCallUpdate): Call {
    let call = this.calls.get(update.toolCallId);
    if (!call) {
      this.endMessage();
      // Calls that are open together are one step.
      const alone = [...this.calls.values()].every(({ over }) => over);
      if (alone && ++this.steps > this.context.automation.spec.limits.steps) throw stepLimit(this.context);
      call = { known: update, started: this.context.services.clock.now() };
      this.calls.set(update.toolCallId, call);
    }
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    call.known = { ...call.known, ...Object.fromEntries(given) };
    return call;
  }

  /** Not when the call is first heard of: its input comes later. */
  private announce(call: Call): void {
    const { toolCallId: id, name, title, kind, rawInput } = call.known;
    if (!call.logged)
      this.context.log({
        type: 'tool_call',
        id,
        name: name ?? title ?? kind ?? 'tool',
        input: (rawInput ?? null) as Json,
      });
    call.logged = true;
  }

  private end(call: Call, outcome: 'done' | 'failed' | 'refused', text: string): void {
    if (call.over) return;
    call.over = true;
    this.announce(call);
    const { clock, secrets } = this.context.services;
    const output = clipMarked(secrets.mask.text(text), LONGEST_RESULT);
    this.context.log({
      type: 'tool_result',
      id: call.known.toolCallId,
      outcome,
      output,
      ms: clock.now() - call.started,
    });
    this.tokens += tokensOf(output);
  }
}
