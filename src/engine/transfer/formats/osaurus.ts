import { isSeq } from 'yaml';
import { keyText } from '../../../schema/files/reading/source.ts';
import { isObject, mapStrings, type Json, type JsonObject } from '../../../schema/json.ts';
import { parseJson } from '../../../schema/parse-json.ts';
import { asTemplate } from '../../../schema/template.ts';
import { isNothing, type ImportedDocument } from '../document.ts';
import { agentAction, converted, type Destination, type Entry, type Reading } from '../entry.ts';
import { Fields, keptAsText, refuse } from '../fields.ts';
import { anySource, folder, schedule, workflowId, type Conversion } from './osaurus-sources.ts';

const TRIGGER_READERS = { automations: anySource, events: anySource, schedules: schedule, watchers: folder };
export const OSAURUS_SECTIONS = Object.keys(TRIGGER_READERS);

/** Our name for a dotted path into the event. */
function valueOf(path: string, when: JsonObject): string {
  if (/^(?:webhook|sse|feed|folder|failure|app|schedule)\.|^text$/.test(path)) return path;
  const roots: Record<string, string> = {
    webhook: /^(?:body|query|headers)\.|^event_type$/.test(path) ? 'webhook' : 'webhook.body',
    stream: /^(?:data(?:\.|$)|event$)/.test(path) ? 'sse' : 'sse.data',
    feed: path.startsWith('item.') ? 'feed' : 'feed.item',
    run_failed: 'failure',
  };
  const kind = Object.keys(when)[0]!;
  return `${roots[kind] ?? kind}.${path}`;
}

function equalities(conditions: Json | undefined): [path: string, value: Json | undefined][] {
  return [conditions ?? []].flat().flatMap((condition): [string, Json | undefined][] => {
    if (!isObject(condition)) refuse('"filter.conditions" must hold paths and the values that they equal');
    if (!Array.isArray(conditions)) return Object.entries(condition);
    const fields = new Fields(condition, 'filter.conditions.');
    const path = fields.word('path') ?? fields.word('key') ?? fields.word('field');
    if (path === undefined) return Object.entries(condition);
    const value = fields.any('equals') ?? fields.any('value') ?? fields.missing('equals');
    const [other] = fields.unread();
    return other
      ? refuse(`"${other}" has no match here: a condition is a path and the value that it equals`)
      : [[path, value]];
  });
}

function conditionsOf(filter: Fields, when: JsonObject, { turnOff }: Conversion): JsonObject[] | undefined {
  const test = (value: string, operator: string, key: string): JsonObject[] => {
    const operands = filter.list(key)?.map(asTemplate);
    return operands ? [{ value, [operator]: operands }] : [];
  };
  const conditions = [
    ...test('text', 'contains_any', 'keywords_any'),
    ...test('text', 'contains_all', 'keywords_all'),
    ...(when.folder ? test('folder.changed_paths', 'glob', 'path_globs') : []),
    ...equalities(filter.any('conditions')).map(([path, value]) => ({
      value: valueOf(path, when),
      equals: mapStrings(value ?? '', asTemplate),
    })),
  ];
  if (filter.unread().length > 0) turnOff('Without all of its filter it would run more often');
  return conditions.length > 0 ? conditions : undefined;
}

function actionOf(entry: Fields, { destination, notes }: Conversion): JsonObject {
  const workflow = entry.word('workflow');
  if (workflow !== undefined) {
    const given = entry.any('input');
    const input = typeof given === 'string' ? parseJson(given) : given;
    const inputs =
      given === undefined
        ? undefined
        : mapStrings(isObject(input) ? input : { input: given }, (text) => keptAsText(text, notes));
    return { workflow: { name: workflowId(workflow, destination), inputs } };
  }
  const instructions = keptAsText(entry.text('instructions') ?? entry.missing('instructions'), notes);
  const agent = entry.word('agent');
  if (agent !== undefined) return agentAction(agent, instructions, destination, notes);
  const model = entry.word('model');
  const isKnown = model === undefined || destination.hasModel(model);
  if (!isKnown) notes.push(`No provider here has the model ${model}, so it uses the default model`);
  return { ask: { prompt: instructions, model: isKnown ? model : undefined } };
}

function queueOf(delivery: Fields, notes: string[]): JsonObject | undefined {
  const mode = delivery.choice('mode', { serial: 'serial', per_conversation: 'keyed', parallel: 'parallel' });
  const overlap = delivery.flag('allow_overlapping_runs');
  if (mode === 'keyed' && overlap === undefined)
    notes.push('Its runs go one at a time, not one for each conversation');
  const queue = {
    name: delivery.word('queue'),
    overlap: (overlap ?? mode === 'parallel') || undefined,
    max_waiting: delivery.number('max_queued') || undefined,
    missed: delivery.choice('missed_fire', { run_once: 'once', skip: 'skip', run_catchup: 'all' }),
  };
  const most = delivery.number('max_concurrent');
  if (most === 1) queue.overlap = undefined;
  if (most && queue.overlap)
    notes.push(
      `To keep it to ${most} runs at once, give it a queue of that size under "queues" in config.yaml`,
    );
  return Object.values(queue).some((value) => value !== undefined) ? queue : undefined;
}

function convert(
  entry: Fields,
  readTrigger: typeof anySource,
  destination: Destination,
  notes: string[],
): JsonObject {
  let enabled = entry.flag('enabled');
  const turnOff = (why: string): void => {
    enabled = false;
    notes.push(`${why}, so it is turned off`);
  };
  const conversion = { name: entry.word('name') ?? entry.missing('name'), destination, notes, turnOff };
  const when = readTrigger(entry, conversion);
  const workingFolder = entry.word('working_folder');
  const isFresh = entry.flag('fresh_session');
  const settings = {
    when,
    only_when: conditionsOf(entry.part('filter'), when, conversion),
    do: { ...actionOf(entry, conversion), cwd: workingFolder && asTemplate(workingFolder) },
    queue: queueOf(entry.part('delivery'), notes),
    thread: isFresh === undefined ? undefined : isFresh ? 'new' : 'keep',
  };
  entry.noteUnread(notes);
  return { enabled, ...settings };
}

export function readOsaurus(document: ImportedDocument, destination: Destination): Reading {
  const entries = Object.entries(TRIGGER_READERS).flatMap(([section, readTrigger]) =>
    document.named(section).flatMap(({ key, value }): Entry[] => {
      if (isNothing(value)) return [];
      if (!isSeq(value))
        return [
          {
            kind: 'automation',
            name: section,
            notes: [`line ${document.source.lineOf(key)}: "${keyText(key)}" must be a list`],
          },
        ];
      return value.items.map((item) =>
        converted(document.nameOf(item), (notes) =>
          convert(new Fields(document.dataOf(item)), readTrigger, destination, notes),
        ),
      );
    }),
  );
  return {
    format: 'an Osaurus export',
    entries,
    notes: document.notesOnSectionsOtherThan('version', ...OSAURUS_SECTIONS),
  };
}
