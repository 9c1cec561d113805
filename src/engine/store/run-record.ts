/**
 * A run as two columns. `words` holds what a search looks through, a JSON value to a line, so that it
 * scans nothing else. `record` holds the other fields that differ from `USUAL`. Both are part of the format.
 */
import type { Run } from '../../schema/run.ts';

export type PackedRun = [words: string, record: string];

const SEARCHED = ['automation', 'result', 'error', 'detail', 'reason'] as const;

export const USUAL: Readonly<Run> = {
  id: '',
  number: 0,
  automation: '',
  key: '',
  cause: 'trigger',
  status: 'queued',
  reason: null,
  detail: null,
  condition: null,
  count: 1,
  attempt: 1,
  scheduled_for: null,
  queued_at: '',
  started_at: null,
  finished_at: null,
  result: null,
  result_cut: false,
  error: null,
  notified: false,
  notify_reason: null,
  model: null,
  tokens: null,
  watched: null,
  computer: '',
  unread: false,
  thread: '',
};

const IS_SEARCHED = new Set<string>(SEARCHED);

export function packRun(run: Run): PackedRun {
  const record: Partial<Record<keyof Run, unknown>> = {};
  let field: keyof Run;
  for (field in run) if (run[field] !== USUAL[field] && !IS_SEARCHED.has(field)) record[field] = run[field];
  const words = SEARCHED.map((field) => (run[field] === null ? '' : JSON.stringify(run[field])));
  return [words.join('\n'), JSON.stringify(record)];
}

export function unpackRun([words, record]: [...PackedRun, ...unknown[]]): Run {
  const run = Object.assign({ ...USUAL }, JSON.parse(record));
  for (const [index, json] of words.split('\n').entries()) if (json) run[SEARCHED[index]!] = JSON.parse(json);
  return run as Run;
}
