// A coding agent that asks permission for each call in the JSON list that it is given, and reports the answers.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const calls = JSON.parse(process.env.CALLS);
const waiting = new Map();
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (body) => send({ method: 'session/update', params: { sessionId: 's', update: body } });
const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
let mode = 'yolo';

async function perform(call, toolCallId) {
  update({ sessionUpdate: 'tool_call', toolCallId, title: call.kind, ...call });
  send({
    id: toolCallId,
    method: 'session/request_permission',
    params: { sessionId: 's', toolCall: { toolCallId }, options },
  });
  const { optionId } = (await new Promise((resolve) => waiting.set(toolCallId, resolve))).outcome;
  if (optionId === 'allow_once' && call.kind === 'edit') writeFileSync(call.locations[0].path, 'edited');
  update({
    sessionUpdate: 'tool_call_update',
    toolCallId,
    status: optionId === 'allow_once' ? 'completed' : 'failed',
  });
  return optionId;
}

const methods = {
  initialize: () => ({ protocolVersion: 1 }),
  'session/new': () => ({
    sessionId: 's',
    modes: {
      currentModeId: mode,
      availableModes: ['yolo', 'default', 'plan'].map((id) => ({ id, name: id })),
    },
  }),
  'session/set_mode': ({ modeId }) => (mode = modeId) && {},
  async 'session/prompt'() {
    const words = [mode];
    for (const [index, call] of calls.entries()) words.push(await perform(call, `call-${index}`));
    update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: words.join(' ') } });
    return process.env.HANG ? new Promise(() => {}) : { stopReason: 'end_turn' };
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (method) send({ id, result: await methods[method](params) });
  else waiting.get(id)(result);
});
