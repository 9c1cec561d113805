import { cpSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { provideEditor } from '../../../scripts/lib/editors.js';
import { copyExtension } from '../../../scripts/lib/extension-files.js';
import { connectToHome } from '../../../src/link/connection.ts';
import { writeFiles } from '../../support/folders.ts';
import { until } from '../../support/until.ts';
import { launchCodeServer } from './code-server.ts';
import { launchDesktop } from './desktop.ts';
import { startProbe } from './probe.ts';
import { packagedVsix } from './vsix.ts';
import { EditorWindow, PATIENCE, THEMES } from './window.ts';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.enableExperiments': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'security.workspace.trust.startupPrompt': 'never',
  'terminal.integrated.gpuAcceleration': 'off',
  'git.openRepositoryInParentFolders': 'never',
  // On a slow machine an editor that opens late takes the focus, which would close the next quick pick.
  'workbench.quickOpen.closeOnFocusLost': false,
  // Native dialogs and menus are out of Playwright's reach.
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'files.simpleDialog.enable': true,
};

/** Without what an editor's terminal sets, which would send our commands to that editor. */
const outsideEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(VSCODE_|ELECTRON_)/.test(name)));

/**
 * A real editor with a throwaway home and workspace, and the built extension, or for `vsix: true` the packaged one.
 * `automations` maps ids to definitions in the home; `homeFiles` and `files` map paths in the home and the
 * workspace to content. `models` lists how each test model differs from the default one.
 */
export async function startEditor({
  automations = {},
  homeFiles = {},
  files = {},
  settings = {},
  theme = 'dark',
  trusted = true,
  vsix = undefined,
  models = undefined,
  env = {},
  viewport = { width: 1280, height: 800 },
} = {}) {
  const found = await provideEditor();
  // The name is short because the editor puts sockets inside, and their paths are limited.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'ue-')));
  const [home, workspace, extensions] = ['home', 'workspace', 'extensions'].map((name) => join(root, name));
  for (const folder of [home, workspace, extensions]) mkdirSync(folder, { mode: 0o700 });
  const write = (definitions) => {
    for (const [id, content] of Object.entries(definitions)) {
      writeFiles(home, { [`automations/${id}.yaml`]: content });
    }
  };
  write(automations);
  writeFiles(home, homeFiles);
  writeFiles(workspace, files);
  cpSync(join(import.meta.dirname, 'probe'), join(extensions, 'probe'), { recursive: true });
  if (!vsix) copyExtension(extensions);

  const probe = await startProbe(models);
  const launched = await (found.kind === 'desktop' ? launchDesktop : launchCodeServer)(found, {
    root,
    extensions,
    trusted,
    vsix: vsix === true ? await packagedVsix() : vsix,
    viewport,
    settings: { ...SETTINGS, 'workbench.colorTheme': THEMES[theme].name, ...settings },
    env: { ...outsideEnv(), UNPROMPTED_HOME: home, UNPROMPTED_TEST_PROBE: String(probe.port), ...env },
  });
  const connections = [];

  return {
    kind: found.kind,
    root,
    home,
    workspace,
    model: probe.model,
    write,
    /** Opens a folder, a `.code-workspace` file or, for null, nothing. Open one window at a time. */
    async open(folder = workspace) {
      const known = probe.hosts.length;
      const window = new EditorWindow(await launched.open(folder), probe.hosts);
      await window.attach(known);
      return window;
    },
    /** The API of the engine that owns the home now. */
    async connect(client = {}) {
      connections.push(await until(() => connectToHome(home, { client }), PATIENCE));
      return connections.at(-1).api;
    },
    async stop() {
      for (const connection of connections) connection.close();
      await launched.stop();
      probe.stop();
      await rm(root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/**
 * One editor for all the tests of a `describe`. What it gives is filled in before the first: all that
 * `startEditor` gives, an open `window` and the engine's `api`. `prepare(editor)` runs before the window
 * opens on `opens`, a path in the workspace. A test that fails leaves a screenshot in test-results/.
 */
export function useEditor({ prepare = undefined, opens = '.', ...options } = {}) {
  const editor = {};
  before(async function () {
    this.timeout(PATIENCE * 4);
    Object.assign(editor, await startEditor(options));
    await prepare?.(editor);
    editor.window = await editor.open(join(editor.workspace, opens));
    editor.api = await editor.connect();
  });
  beforeEach(function () {
    this.currentTest.timeout(Math.max(this.currentTest.timeout(), PATIENCE * 2));
    editor.model.reset();
  });
  afterEach(async function () {
    if (this.currentTest.state !== 'failed' || editor.window.page.isClosed()) return;
    await editor.window.screenshot(`failed-${this.currentTest.title.replaceAll(/\W+/g, '-')}`);
  });
  after(() => editor.stop?.());
  return editor;
}
