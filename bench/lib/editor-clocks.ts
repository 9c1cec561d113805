/** Ways to time what happens in a real editor's window and extension host. */
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Playwright's own waiting looks ever more seldom, which would be measured too. */
export async function shown(locator) {
  const deadline = performance.now() + 60_000;
  while ((await locator.count().catch(() => 0)) === 0) {
    if (performance.now() > deadline) throw new Error(`${locator} never showed`);
    await sleep(5);
  }
}

/** `cpu` leaves out the time in which other processes had the cores, and needs Linux. */
const TIMED_ENTRY = `
  const { readFileSync } = require('node:fs');
  globalThis.readClocks = () => ({
    wall: performance.now(),
    cpu: process.platform === 'linux' ? parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6 : NaN,
  });
  const held = (globalThis.activationHeld = { wall: 0, cpu: 0 });
  function holding(work) {
    const began = readClocks();
    const result = work();
    const ended = readClocks();
    for (const name in held) held[name] += ended[name] - began[name];
    return result;
  }
  const extension = holding(() => require('./untimed.cjs'));
  exports.deactivate = extension.deactivate;
  exports.activate = (context) => holding(() => extension.activate(context));
`;

/** Has the editor's copy of the extension note how long reading, compiling, running and `activate` held the thread. */
export function timeActivation({ root }) {
  const dist = join(root, 'extensions/unprompted/dist');
  renameSync(join(dist, 'extension.cjs'), join(dist, 'untimed.cjs'));
  writeFileSync(join(dist, 'extension.cjs'), TIMED_ENTRY);
}

/** The editor's own figure. It counts waits too, in which other extensions have the thread. */
export async function activationTime(window) {
  await window.command('workbench.action.showRuntimeExtensions');
  const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Unprompted' });
  const text = await row.locator('.activation-time').innerText();
  await window.command('workbench.action.closeAllEditors');
  return Number(/(\d+)ms/.exec(text)[1]);
}

/**
 * The longest gap between the ticks of a 1 ms timer on the extension host's main thread, whoever caused it.
 * It reads the clocks that `timeActivation` leaves there.
 */
export async function longestBlock(window, work) {
  await window.evaluate(() => {
    const longest = { wall: 0, cpu: 0 };
    let last;
    const timer = setInterval(() => {
      const now = globalThis.readClocks();
      for (const name of last ? ['wall', 'cpu'] : [])
        longest[name] = Math.max(longest[name], now[name] - last[name]);
      last = now;
    }, 1);
    globalThis.endWatch = () => (clearInterval(timer), longest);
  });
  await work();
  return window.evaluate(() => globalThis.endWatch());
}

/** From the arrival of the history's script to its first rows being in the page and laid out. */
export function timeToRows(page) {
  return page.locator('body').evaluate(() => {
    const script = performance.getEntriesByType('resource').find(({ name }) => name.includes('history.js'));
    return performance.getEntriesByName('rows drawn')[0].startTime - script.responseEnd;
  });
}
