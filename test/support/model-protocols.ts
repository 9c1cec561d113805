/** The wire formats of the scripted model: how a request is read, and how a reply is written. */

const partsOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textOf = (content) =>
  partsOf(content)
    .flatMap((part) => part.text ?? (part.type === 'tool_result' ? textOf(part.content) : []))
    .join('\n');
const textsOf = (messages, role) =>
  messages.filter((message) => message.role === role).map(({ content }) => textOf(content));
const partsWith = (messages, type) =>
  messages.flatMap(({ content }) => partsOf(content)).filter((part) => part.type === type);

const data = (payload) => `data: ${JSON.stringify(payload)}\n\n`;
const completion = { id: 'chatcmpl-1', created: 1, model: 'scripted' };
const chunk = (delta, finish_reason = null) =>
  data({ ...completion, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });
const finishReason = ({ cut, calls }) => (cut === 'length' ? 'length' : calls.length ? 'tool_calls' : 'stop');
const usageOf = ({ tokens }) => ({ prompt_tokens: tokens - 1, completion_tokens: 1, total_tokens: tokens });
/** Input that is text goes as it is, so that a script can send broken JSON. */
const argumentsOf = (input) => (typeof input === 'string' ? input : JSON.stringify(input));
const functionCall = ({ id, name, input }, index) => ({
  index,
  id,
  type: 'function',
  function: { name, arguments: argumentsOf(input) },
});

export const openai = {
  read: ({ messages, tools = [] }) => ({
    system: [...textsOf(messages, 'system'), ...textsOf(messages, 'developer')].join('\n'),
    prompt: textsOf(messages, 'user').at(-1),
    text: messages.map(({ content }) => textOf(content)).join('\n'),
    tools: tools.map((tool) => tool.function.name),
    results: textsOf(messages, 'tool'),
    images: partsWith(messages, 'image_url').map((part) => part.image_url.url),
  }),
  start: () => [chunk({ role: 'assistant', content: '' })],
  text: (content) => chunk({ content }),
  end: (reply) => [
    ...reply.calls.map((call, index) => chunk({ tool_calls: [functionCall(call, index)] })),
    chunk({}, finishReason(reply)),
    data({ ...completion, object: 'chat.completion.chunk', choices: [], usage: usageOf(reply) }),
    'data: [DONE]\n\n',
  ],
  whole: (reply) => ({
    ...completion,
    object: 'chat.completion',
    usage: usageOf(reply),
    choices: [
      {
        index: 0,
        finish_reason: finishReason(reply),
        message: { role: 'assistant', content: reply.text, tool_calls: reply.calls.map(functionCall) },
      },
    ],
  }),
};

const event = (type, payload = {}) => `event: ${type}\n${data({ type, ...payload })}`;
const stopReason = ({ cut, calls }) =>
  cut === 'length' ? 'max_tokens' : calls.length ? 'tool_use' : 'end_turn';
const messageOf = ({ tokens }) => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'scripted',
  content: [],
  usage: { input_tokens: tokens - 1, output_tokens: 1 },
});

export const anthropic = {
  read: ({ system, messages, tools = [] }) => ({
    system: textOf(system),
    prompt: textsOf(messages, 'user').at(-1),
    text: [system, ...messages.map(({ content }) => content)].map(textOf).join('\n'),
    tools: tools.map((tool) => tool.name),
    results: partsWith(messages, 'tool_result').map((part) => textOf(part.content)),
    images: partsWith(messages, 'image').map(
      ({ source }) => `data:${source.media_type};base64,${source.data}`,
    ),
  }),
  start: (reply) => [
    event('message_start', { message: messageOf(reply) }),
    event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
  ],
  text: (text) => event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
  end: (reply) => [
    event('content_block_stop', { index: 0 }),
    ...reply.calls.flatMap(({ id, name, input }, place) => [
      event('content_block_start', {
        index: place + 1,
        content_block: { type: 'tool_use', id, name, input: {} },
      }),
      event('content_block_delta', {
        index: place + 1,
        delta: { type: 'input_json_delta', partial_json: argumentsOf(input) },
      }),
      event('content_block_stop', { index: place + 1 }),
    ]),
    event('message_delta', { delta: { stop_reason: stopReason(reply) }, usage: { output_tokens: 1 } }),
    event('message_stop'),
  ],
  whole: (reply) => ({
    ...messageOf(reply),
    stop_reason: stopReason(reply),
    content: [
      { type: 'text', text: reply.text },
      ...reply.calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })),
    ],
  }),
};

const line = (message, rest = {}) =>
  `${JSON.stringify({ message: { role: 'assistant', content: '', ...message }, done: false, ...rest })}\n`;

export const ollama = {
  read: (body) => ({
    ...openai.read(body),
    // Its images carry no type.
    images: body.messages.flatMap(({ images = [] }) =>
      images.map((image) => `data:image/png;base64,${image}`),
    ),
  }),
  start: () => [],
  text: (content) => line({ content }),
  end: ({ calls, cut, tokens }) => [
    ...calls.map(({ name, input }) => line({ tool_calls: [{ function: { name, arguments: input } }] })),
    line(
      {},
      {
        done: true,
        done_reason: cut === 'length' ? cut : 'stop',
        prompt_eval_count: tokens - 1,
        eval_count: 1,
      },
    ),
  ],
};
