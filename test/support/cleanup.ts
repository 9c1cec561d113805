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
