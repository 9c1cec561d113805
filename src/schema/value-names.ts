/** The `{{values}}` that each trigger gives. Loads neither zod nor yaml. */
import type { Automation } from './files/automation.ts';
import type { When } from './files/when.ts';
import type { Workflow } from './files/workflow.ts';
import type { Json, JsonObject } from './json.ts';
import { triggerKindOf, type EditorEventName, type TriggerKind, type TriggerSettings } from './kinds.ts';
import { lookUp, printValue, type Values } from './template.ts';

export interface ValueName {
  name: string;
  description: string;
  /** Whether further names can follow it, as in `webhook.body.action`. */
  hasFields: boolean;
  sample: Json;
}

const SAMPLE_TIME = '2030-01-31T08:00:00.000Z';

/** A list or object has fields. So has a value that is sometimes one, such as a result. */
export function valueName(
  name: string,
  description: string,
  sample: Json = '',
  hasFields = typeof sample === 'object',
): ValueName {
  return { name, description, hasFields, sample };
}

function folderNames({ path, per_file: perFile }: TriggerSettings<'folder'>): ValueName[] {
  const file = `${path.replace(/[/\\]$/, '')}/example.txt`;
  return [
    valueName('folder.changed_paths', 'The files that were added or changed', [file]),
    valueName('folder.removed_paths', 'The files that were removed', []),
    valueName('folder.path', 'The watched folder', path),
    ...(perFile
      ? [
          valueName('file.path', "The file's full path", file),
          valueName('file.name', "The file's name", 'example.txt'),
        ]
      : []),
  ];
}

const editorPath = valueName('editor.path', 'The file, or for git the repository', 'src/example.ts');
const editorPaths = valueName('editor.changed_paths', 'The files concerned', ['src/example.ts']);
const gitNames = [
  editorPaths,
  editorPath,
  valueName('editor.old_head', 'The commit before', '1'.repeat(40)),
  valueName('editor.new_head', 'The commit now', '2'.repeat(40)),
];
const EDITOR_NAMES: Record<EditorEventName, ValueName[]> = {
  file_saved: [editorPath, editorPaths],
  task_ended: [
    valueName('editor.task', "The task's label", 'build'),
    valueName('editor.exit_code', "The task's exit code", 0),
  ],
  git_commit: gitNames,
  git_head_changed: gitNames,
  errors_appeared: [
    valueName('editor.errors', 'The new errors', ['src/example.ts:1: Example error']),
    editorPath,
    editorPaths,
  ],
};

/** The first of each list stands in for `text` in a sample. */
const TRIGGER_NAMES: { [Kind in TriggerKind]: (settings: TriggerSettings<Kind>) => ValueName[] } = {
  schedule: () => [valueName('schedule.scheduled_for', 'The time that the run was due', SAMPLE_TIME)],
  folder: folderNames,
  webhook: () => [
    valueName('webhook.body', 'The body; add .FIELD for one field', { message: 'Example delivery' }),
    valueName('webhook.query', "The URL's query; add .NAME for one parameter", {}),
    valueName('webhook.headers', 'The headers in lower case, less those that authenticate', {}),
    valueName('webhook.event_type', "The sender's name for the event", 'example'),
    valueName('webhook.id', "The sender's id for the delivery", 'example-delivery'),
  ],
  feed: () => [
    valueName('feed.item.title', "The item's title", 'Example item'),
    valueName('feed.item.link', "The item's address", 'https://example.com/item'),
    valueName('feed.item.content', "The item's text", 'The text of an example item.'),
    valueName('feed.item.published', 'When the item was published', SAMPLE_TIME),
    valueName('feed.title', "The feed's title", 'Example feed'),
    valueName('feed.url', "The feed's address", 'https://example.com/feed.xml'),
    valueName('feed.item.id', "The item's id", 'example-item'),
    valueName('feed.item.author', "The item's author", 'Example author'),
    valueName('feed.item.categories', "The item's categories", ['example']),
    valueName('feed.item.enclosure', "The item's attached file, such as a podcast's audio", '', true),
  ],
  page: () => [
    valueName('page.diff', 'The lines that changed', '- Sold out\n+ In stock'),
    valueName('page.text', "The page's text, or that of the selected part", 'In stock'),
    valueName('page.added', 'The lines that are new', 'In stock', true),
    valueName('page.removed', 'The lines that are gone', 'Sold out', true),
    valueName('page.title', "The page's title", 'Example page'),
    valueName('page.url', "The page's address", 'https://example.com/page'),
  ],
  stream: () => [
    valueName('sse.data', "The event's data; add .FIELD if it is JSON", 'Example event', true),
    valueName('sse.event', "The event's name", 'message'),
    valueName('sse.id', "The event's id", '1'),
  ],
  run_failed: () => [
    valueName('failure.error', 'Why the run failed', 'The command exited with code 1'),
    valueName('failure.output', 'The end of what it printed', 'Example output'),
    valueName('failure.automation', 'The id of the automation that failed', 'example'),
    valueName('failure.step', 'The workflow step that failed', 'build'),
    valueName('failure.run_id', "The failed run's id", 'example-run'),
  ],
  app: ({ events }) => [valueName('app.reason', 'started, enabled or changed', events?.[0] ?? 'started')],
  editor: ({ event }) => EDITOR_NAMES[event] ?? [],
  after: () => [valueName('after.result', "The earlier automation's result", 'Example result', true)],
};

const CLOCK_NAMES = [
  valueName('fired_at', 'When the event happened, in ISO 8601'),
  valueName('date', "The event's date, such as 2030-01-31"),
  valueName('time', "The event's time of day, such as 08:00"),
];
const COMMON_NAMES = [
  valueName('text', 'The event as text'),
  ...CLOCK_NAMES,
  valueName('previous.result', 'The result of the last successful run', '', true),
  valueName('previous.finished_at', 'When the last successful run ended'),
];
const BATCH_NAMES = [
  valueName('batch.items', "The collected events, each with its trigger's values", []),
  valueName('batch.count', 'How many events were collected', 1),
];
/** What `notify_via` can read. */
export const NOTICE_NAMES = [
  valueName('notice.title', "The notice's title"),
  valueName('notice.text', "The notice's text"),
  valueName('notice.level', 'info, warning or error'),
  valueName('notice.automation', "The automation's id"),
  valueName('notice.run_id', "The run's id"),
  ...CLOCK_NAMES,
];

function triggerNames(when: When): ValueName[] {
  const kind = triggerKindOf(when);
  return kind ? TRIGGER_NAMES[kind](when[kind] as never) : [];
}

/** What one event has. Conditions and `queue.key` read these, also where there is a batch. */
export function eventNamesOf(when: When): ValueName[] {
  return [...triggerNames(when), ...COMMON_NAMES];
}

/** What the automation's action can read. */
export function valueNamesOf({ when, batch }: Pick<Automation, 'when' | 'batch'>): ValueName[] {
  return batch ? [...BATCH_NAMES, ...COMMON_NAMES] : eventNamesOf(when);
}

const isUnder = (inner: string, outer: string): boolean =>
  inner[outer.length] === '.' && inner.startsWith(outer);

/** Whether `name` is one of `names`, a field of one, or a group of them such as `feed.item`. */
export function isAmong(name: string, names: ValueName[]): boolean {
  return names.some(
    (known) =>
      known.name === name || isUnder(known.name, name) || (known.hasFields && isUnder(name, known.name)),
  );
}

/** A made-up event of this automation's trigger, for previews and test runs. */
export function sampleValues({ when, batch }: Pick<Automation, 'when' | 'batch'>): Values {
  const names = triggerNames(when);
  const event: Values = {};
  for (const { name, sample } of names) {
    const fields = name.split('.');
    const parent = fields.slice(0, -1).reduce((outer, field) => (outer[field] ??= {}) as JsonObject, event);
    parent[fields.at(-1)!] = structuredClone(sample);
  }
  const text = printValue(lookUp(event, names[0]?.name ?? ''));
  return batch ? { batch: { items: [event], count: 1 }, text } : { ...event, text };
}

/** What the first step of a workflow's file can read. */
export function inputNamesOf(inputs: Workflow['inputs']): ValueName[] {
  const own = Object.entries(inputs).map(([name, { type, description }]) =>
    valueName(`inputs.${name}`, description ?? `The input ${name}`, '', type === 'list' || type === 'object'),
  );
  return [...own, ...COMMON_NAMES];
}

/** What a step leaves for those after it. */
export function stepNamesOf(id: string): ValueName[] {
  return [
    valueName(`steps.${id}.result`, "The step's result", '', true),
    valueName(`steps.${id}.status`, 'ran, skipped or failed'),
    valueName(`steps.${id}.exit_code`, "Its program's exit code"),
    valueName(`steps.${id}.output`, 'What its program printed'),
    valueName(`steps.${id}.error`, 'Why it failed'),
  ];
}

/** What a step with `for_each` has besides. */
export const ITEM_NAMES = [valueName('item', 'The present item of for_each', '', true)];
