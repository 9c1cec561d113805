import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../src/engine/engine.ts';
import { isOver } from '../../src/schema/run.ts';
import { afterTest } from './cleanup.ts';
import { tempFolder, writeFiles } from './folders.ts';
import { until } from './until.ts';

/** A trigger that never fires, for automations that a test runs by hand. */
export const BY_HAND = { schedule: { once: '2999-01-01T00:00:00Z' } };

/** A command that runs this JavaScript, on every system. Further arguments start at `process.argv[1]`. */
export const node = (code, ...args) => [process.execPath, '-e', code, '--', ...args];

/**
 * A real engine in this process, stopped after the test. `automations` maps ids to definitions, `files` maps
 * paths in the home to content, and `time` is a `fakeTime()`.
 */
export async function startEngine({
  home = tempFolder(),
  automations = {},
  files = {},
  time = undefined,
  env = {},
  ...options
} = {}) {
  const named = (definitions) =>
    Object.fromEntries(
      Object.entries(definitions).map(([id, content]) => [`automations/${id}.yaml`, content]),
    );
  writeFiles(home, { ...named(automations), ...files });
  const engine = await Engine.start({
    home,
    owner: 'server',
    clock: time?.clock(),
    env: { ...process.env, ...env },
    ...options,
  });
  afterTest(() => engine.stop());
  await engine.services.automations.triggersStarted();
  const { api } = engine.connect({ updated() {}, entries() {} });

  /** Oldest first. */
  const history = async (id = undefined) =>
    (await api.history({ automation: id, limit: 100_000, whole: true })).toReversed();

  return {
    home,
    api,
    engine,
    services: engine.services,
    history,
    row: (id) => api.show(id),
    run: async (id) => api.waitFor((await api.runNow(id)).id),
    /** Waits until at least `count` records are over, and gives those. */
    finished: (id, count = 1) =>
      until(async () => {
        const over = (await history(id)).filter(isOver);
        return over.length >= count && over;
      }),
    /** Writes automations, and waits until the engine has taken them in. */
    async write(definitions) {
      writeFiles(home, named(definitions));
      await engine.services.catalog.refresh();
      await engine.services.automations.triggersStarted();
    },
    /** Connects a stand-in for an editor window, which lends what `lends` defines. */
    async openWindow({ folders = [], trusted = true, secrets = undefined, ...lends } = {}) {
      const notices = [];
      const session = engine.connect({
        updated() {},
        entries() {},
        ping: async () => {},
        cancel: async () => {},
        listModels: async () => [],
        readSecret: async (name) => secrets?.[name] ?? null,
        showNotices: async (shown) => void notices.push(...shown),
        ...lends,
      });
      await session.api.present({
        kind: 'window',
        folders,
        trusted,
        secrets: secrets && Object.keys(secrets),
      });
      await engine.services.automations.triggersStarted();
      return { ...session, notices };
    },
    stop: () => engine.stop(),
    async restart(changes = {}) {
      await engine.stop();
      return startEngine({ home, time, env, ...options, ...changes });
    },
  };
}

/** A command that runs until `open()` is called, so a test decides how long a run lasts. */
export function gate() {
  const file = join(tempFolder(), 'open');
  return {
    command: node(
      'const t = setInterval(() => fs.existsSync(process.argv[1]) && clearInterval(t), 10)',
      file,
    ),
    open: () => writeFileSync(file, ''),
  };
}
