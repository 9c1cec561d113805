// No test may find the developer's own models.
process.env.OLLAMA_HOST = '';
for (const name of Object.keys(process.env)) {
  if (/^(UNPROMPTED_(SECRET_|URL|API_KEY)|OPENAI_|ANTHROPIC_)/.test(name)) delete process.env[name];
}

const pending = [];

/** Runs after the current test, the last added first. */
export function afterTest(cleanUp) {
  pending.push(cleanUp);
}

export const mochaHooks = {
  async afterEach() {
    while (pending.length > 0) await pending.pop()();
  },
};
