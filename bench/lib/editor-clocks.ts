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

const TIMED_ENTRY = `
  let began = performance.now();
  const extension = require('./untimed.cjs');
  const loading = performance.now() - began;
  exports.deactivate = extension.deactivate;
  exports.activate = (context) => {
    began = performance.now();
    extension.activate(context);
    globalThis.activationHeld = loading + performance.now() - began;
  };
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
 * `wall` includes time in which other processes had the cores; `cpu` does not, and needs Linux.
 */
export async function longestBlock(window, work) {
  await window.evaluate((_vscode, _argument, require) => {
    const { readFileSync } = require('node:fs');
    const clocks = () => ({
      wall: performance.now(),
      cpu:
        process.platform === 'linux'
          ? parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6
          : NaN,
    });
    const longest = { wall: 0, cpu: 0 };
    let last;
    const timer = setInterval(() => {
      const now = clocks();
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
    const script = performance.getEntriesByType('resource').find(({ name }) => name.includes('results.js'));
    return performance.getEntriesByName('rows drawn')[0].startTime - script.responseEnd;
  });
}
