import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { mochaHooks } from '../../test/support/cleanup.ts';

/** Ends the processes and removes the folders that the test helpers made. */
export const cleanUp = mochaHooks.afterEach;

export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))];
}

export const median = (values) => percentile(values, 0.5);

/** Milliseconds. */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function repeat(times, work) {
  const results = [];
  while (results.length < times) results.push(await work(results.length));
  return results;
}

/** Resident memory in MB. */
export function memoryOf(pid) {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024;
}

/** The part of that which is not a mapped file, such as Node's own code. Linux only. */
export function privateMemoryOf(pid) {
  return Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

/** CPU time so far in milliseconds, over all of its threads. Linux only. */
export function cpuTimeOf(pid) {
  return readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10))
    .reduce((sum, nanoseconds) => sum + nanoseconds / 1e6, 0);
}

export const figure = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** Prints a row of a Markdown table. */
export function row(...cells) {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`);
}

export function heading(...cells) {
  row(...cells);
  row(...cells.map(() => '---'));
}
