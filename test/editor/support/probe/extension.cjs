const { randomUUID } = require('node:crypto');
const { connect } = require('node:net');
const vscode = require('vscode');
const { linkTo } = require('./link.cjs');

function plainPart(part) {
  if (part instanceof vscode.LanguageModelTextPart) return { text: part.value };
  if (part instanceof vscode.LanguageModelToolCallPart) {
    return { call: part.name, callId: part.callId, input: part.input };
  }
  if (part instanceof vscode.LanguageModelToolResultPart) {
    return { result: part.content.map(plainPart), callId: part.callId };
  }
  return { mimeType: part.mimeType, base64: Buffer.from(part.data).toString('base64') };
}

const plainMessage = ({ role, content }) => ({
  role: role === vscode.LanguageModelChatMessageRole.Assistant ? 'assistant' : 'user',
  parts: content.map(plainPart),
});

exports.activate = (context) => {
  const responses = new Map();
  const test = linkTo(connect(Number(process.env.UNPROMPTED_TEST_PROBE), '127.0.0.1'), {
    // The tests' compiler wraps named functions in `__name`.
    evaluate: (source, argument) =>
      new Function('__name', `return ${source}`)((named) => named)(vscode, argument, require),
    report(id, part) {
      responses
        .get(id)
        ?.report(
          typeof part === 'string'
            ? new vscode.LanguageModelTextPart(part)
            : new vscode.LanguageModelToolCallPart(part.callId ?? randomUUID(), part.call, part.input ?? {}),
        );
    },
  });

  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('test', {
      provideLanguageModelChatInformation: () => test.models(),
      provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
      async provideLanguageModelChatResponse(model, messages, options, progress) {
        const id = randomUUID();
        responses.set(id, progress);
        const refusal = await test.answer(id, {
          model: model.id,
          messages: messages.map(plainMessage),
          tools: options.tools ?? [],
          mustUseTool: options.toolMode === vscode.LanguageModelChatToolMode.Required,
          modelOptions: options.modelOptions,
        });
        responses.delete(id);
        if (refusal) throw (vscode.LanguageModelError[refusal.code] ?? Error)(refusal.message);
      },
    }),
  );
};
