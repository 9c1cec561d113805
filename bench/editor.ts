import { setTimeout as sleep } from 'node:timers/promises';
import { startEditor } from '../test/editor/support/editor.ts';
import { BY_HAND, node } from '../test/support/engine.ts';
import { freePort } from '../test/support/http.ts';
import { until } from '../test/support/until.ts';
import { idleSchedules, webhook } from './lib/contenders.ts';
import { activationTime, longestBlock, shown, timeActivation, timeToRows } from './lib/editor-clocks.ts';
import { fillHistory } from './lib/history.ts';
import { cleanUp, heading, median, repeat, row, timed } from './lib/measure.ts';
import { flood, SECRET } from './lib/sender.ts';

const ROUNDS = 3;
/** For the editor's own start-up work to end. */
const SETTLE = 2000;
const DELIVERIES = 10_000;
const COMMANDS = 2000;
/** Within the 16 MB that a result can hold. */
const LOUD = 'setTimeout(() => { for (let n = 0; n < 200000; n++) console.log(n, "x".repeat(60)); }, 1500)';

const closeEditors = (window) => window.command('workbench.action.closeAllEditors');

/** Each round is a fresh extension host, which has not drawn the tree yet. */
async function starts(window) {
  const rounds = await repeat(ROUNDS, async () => {
    await window.command('workbench.view.explorer');
    await window.reload();
    await window.statusItem(/idle-\d/).waitFor();
    await sleep(SETTLE);
    let tree;
    const block = await longestBlock(window, async () => {
      tree = await timed(() =>
        Promise.all([window.command('unprompted.automations.focus'), shown(window.treeRow('idle-0'))]),
      );
    });
    const held = await window.evaluate(() => globalThis.activationHeld);
    return {
      tree,
      ...block,
      heldWall: held.wall,
      heldCpu: held.cpu,
      activation: await activationTime(window),
    };
  });
  const middle = (name) => median(rounds.map((round) => round[name]));
  return {
    held: { wall: middle('heldWall'), cpu: middle('heldCpu') },
    activation: middle('activation'),
    tree: middle('tree'),
    drawing: { wall: middle('wall'), cpu: middle('cpu') },
  };
}

/** The command fails every other time, which tells one result from the next. */
async function runNow(window) {
  const quick = window.treeRow('A quick one');
  const times = await repeat(4, async (round) => {
    await sleep(1000);
    const outcome = quick.filter({ hasText: round % 2 === 0 ? /Ran \d/ : /Failed \d/ });
    return timed(() => Promise.all([window.command('unprompted.runNow', 'home:quick'), shown(outcome)]));
  });
  return median(times);
}

async function opening(window, open, content, read = async () => undefined) {
  const rounds = await repeat(ROUNDS, async () => {
    await closeEditors(window);
    await sleep(500);
    const time = await timed(() => Promise.all([open(), shown(content(window.webview()))]));
    return { time, inside: await read(window.webview()) };
  });
  return {
    whole: median(rounds.map(({ time }) => time)),
    inside: median(rounds.map(({ inside }) => inside)),
  };
}

/** What any webview costs. */
function openBarePanel(vscode) {
  vscode.window.createWebviewPanel('bare', 'Bare', vscode.ViewColumn.Active).webview.html = '<h1>Bare</h1>';
}

/** A command prints as fast as it can while its page is open. */
function printing(window, api) {
  return longestBlock(window, async () => {
    const { id } = await api.runNow('loud');
    await window.command('unprompted.openRun', id);
    await api.waitFor(id);
    await shown(window.webview().getByRole('button', { name: 'Copy Result' }));
  });
}

async function flooding(window, api, id, count) {
  const { url } = await api.show(id);
  return longestBlock(window, async () => {
    await flood(url, count);
    await until(async () => (await api.status()).waiting === 0, 120_000);
  });
}

async function measure(automations, runs) {
  const toggle = 'if [ -e ran ]; then rm ran; exit 1; else touch ran; fi';
  const editor = await startEditor({
    // Four more follow here, and the history brings one for each 1,000 runs.
    homeFiles: {
      ...Object.fromEntries(Object.entries(idleSchedules()).slice(0, automations - 4 - runs / 1000)),
      'config.yaml': { webhooks: { port: await freePort() } },
    },
    automations: {
      loud: { when: BY_HAND, do: { command: node(LOUD) } },
      hook: webhook(),
      starts: webhook(['true']),
    },
    settings: { 'unprompted.notices.muted': true },
    env: { UNPROMPTED_SECRET_HOOK: SECRET },
  });
  try {
    editor.write({
      quick: {
        name: 'A quick one',
        when: BY_HAND,
        do: { shell: toggle, cwd: editor.workspace },
        notify: 'never',
      },
    });
    timeActivation(editor);
    await fillHistory(editor.home, runs);
    const window = await editor.open();
    const figures = await starts(window);
    const api = await editor.connect();
    figures.idle = await longestBlock(window, () => sleep(3000));
    figures.runNow = await runNow(window);
    figures.bare = await opening(
      window,
      () => window.evaluate(openBarePanel),
      (page) => page.locator('h1'),
    );
    figures.form = await opening(
      window,
      () => window.command('unprompted.create'),
      (page) => page.locator('h1'),
    );
    figures.history = await opening(
      window,
      () => window.command('unprompted.showAllHistory'),
      (page) => page.locator('[role=gridcell]'),
      timeToRows,
    );
    figures.flood = await flooding(window, api, 'hook', DELIVERIES);
    figures.commands = await flooding(window, api, 'starts', COMMANDS);
    figures.output = await printing(window, api);
    return figures;
  } finally {
    await editor.stop();
    await cleanUp();
  }
}

const sizes = [await measure(100, 10_000), await measure(1000, 100_000)];
heading('Milliseconds', '100 automations, 10,000 runs', '1,000 automations, 100,000 runs', 'Target');
const line = (work, pick, target = '') =>
  row(work, ...sizes.map((size) => pick(size) ?? 'not measured'), target);
line('Activation, to load the code and run `activate`: CPU time', (size) => size.held.cpu, 'under 30');
line('Activation, to load the code and run `activate`: wall time', (size) => size.held.wall, 'under 30');
line('Activation as the editor shows it, with its waits', (size) => size.activation);
for (const [name, during] of [
  ['idle', 'idle'],
  ['drawing', 'drawing the tree'],
  ['flood', 'webhook flood with tree and history open'],
  ['commands', 'the same where each starts a command'],
  ['output', "13 MB of output with the run's page open"],
]) {
  line(`Longest block, ${during}: CPU time`, (size) => size[name].cpu, 'under 16');
  line(`Longest block, ${during}: wall time`, (size) => size[name].wall, 'under 16');
}
line('Opening the view, to its rows', (size) => size.tree, 'under 200');
line('Run Now, to the result on the row', (size) => size.runNow);
line('Opening an empty webview, for comparison', (size) => size.bare.whole);
line('Opening the form', (size) => size.form.whole);
line("History's first page, from its script's arrival", (size) => size.history.inside, 'under 100');
line("History's first page, with the editor making the panel", (size) => size.history.whole);
