import type { ComponentType, JSX } from 'preact';
import type { JsonObject } from '../../../src/schema/json.ts';
import { TRIGGER_KINDS, type EditorEventName, type TriggerKind } from '../../../src/schema/kinds.ts';
import { useForm, useKindSwitch } from '../draft/context.ts';
import { keyAmong, type Path } from '../draft/paths.ts';
import { inReach } from '../draft/workflows.ts';
import { choicesOf, Flag, Flags, including, Picker, Select } from '../fields/choice.tsx';
import { commas, lines, number, pairs } from '../fields/codecs.ts';
import { Columns, Fold, Section } from '../fields/layout.tsx';
import { Text } from '../fields/text.tsx';
import { Folder, FolderAdvanced, Settle, TIERS } from './folder.tsx';
import { Cron, Interval, Schedule, TimeZone } from './schedule.tsx';
import { Webhook, WebhookAdvanced } from './webhook.tsx';

/** `at` gives the path of one of the trigger's settings. */
type Fields = ComponentType<{ at(key: string): Path }>;

interface TriggerForm {
  label: string;
  fresh: JsonObject;
  Fields: Fields;
  Advanced?: Fields;
}

const APP_EVENTS = { started: 'The editor starts', enabled: 'This is turned on', changed: 'This is edited' };
const EDITOR_EVENTS: Record<EditorEventName, string> = {
  file_saved: 'A file is saved',
  task_ended: 'A task ends',
  git_commit: 'A commit is made',
  git_head_changed: 'A pull or checkout moves HEAD',
  errors_appeared: 'Errors appear',
};

const Headers: Fields = ({ at }) => {
  const secrets = useForm().valueNames.filter(({ name }) => name.startsWith('secrets.'));
  const placeholder = 'Authorization: Bearer {{secrets.TOKEN}}';
  return (
    <Text
      path={at('headers')}
      label="Headers"
      codec={pairs}
      rows={2}
      code
      {...{ placeholder }}
      values={secrets}
    />
  );
};

const Address: Fields = ({ at }) => <Text path={at('url')} label="Address" required placeholder="https://" />;

function useOtherAutomations(): { value: string; label: string }[] {
  const { offers, draft } = useForm();
  const others = offers.automations.filter(({ key }) => key !== draft.file?.key);
  return inReach(others, draft.scope).map(([value, { name }]) => ({ value, label: name }));
}

const RunFailed: Fields = ({ at }) => {
  const { workflows, draft } = useForm();
  const automations = useOtherAutomations();
  const names = inReach(workflows, draft.scope).map(([value, { workflow }]) => ({
    value,
    label: workflow?.name ?? value,
  }));
  return (
    <>
      <p class="hint">With nothing ticked, any failed run starts it.</p>
      <Flags path={at('automations')} label="Automations" options={automations} optional />
      <Flags path={at('workflows')} label="Workflows" options={names} optional />
    </>
  );
};

const After: Fields = ({ at }) => (
  <Select path={at('automation')} label="Automation" required options={useOtherAutomations()} />
);

const TRIGGERS: Record<TriggerKind, TriggerForm> = {
  schedule: {
    label: 'On a schedule',
    fresh: { repeat: 'daily', at: '08:00' },
    Fields: Schedule,
    Advanced: ({ at }) => <TimeZone path={at('timezone')} />,
  },
  folder: {
    label: 'Files change in a folder',
    fresh: { path: '' },
    Fields: Folder,
    Advanced: FolderAdvanced,
  },
  webhook: { label: 'A webhook arrives', fresh: {}, Fields: Webhook, Advanced: WebhookAdvanced },
  feed: {
    label: 'A feed has a new item',
    fresh: { url: '' },
    Fields: ({ at }) => (
      <>
        <Text path={at('url')} label="Feed addresses" required codec={lines} rows={2} hint="One to a line." />
        <Interval path={at('every')} label="Check every" fallback="15m" />
      </>
    ),
    Advanced: ({ at }) => (
      <>
        <Text path={at('max_items')} label="Most items a check" codec={number} placeholder="20" />
        <Headers at={at} />
      </>
    ),
  },
  page: {
    label: 'A web page changes',
    fresh: { url: '' },
    Fields: ({ at }) => (
      <>
        <Address at={at} />
        <Columns>
          <Text path={at('selector')} label="Only this part" hint="A CSS selector, such as .price." />
          <Interval path={at('every')} label="Check every" fallback="1h" />
        </Columns>
      </>
    ),
    Advanced: Headers,
  },
  stream: {
    label: 'An event stream sends an event',
    fresh: { url: '' },
    Fields: ({ at }) => (
      <>
        <Address at={at} />
        <Text path={at('events')} label="Only these events" codec={commas} placeholder="All" />
      </>
    ),
    Advanced: ({ at }) => (
      <>
        <Text path={at('silence')} label="Reconnect after a silence of" hint="Such as 2m." />
        <Headers at={at} />
      </>
    ),
  },
  run_failed: { label: 'A run fails', fresh: {}, Fields: RunFailed },
  app: {
    label: 'The editor or this automation starts',
    fresh: {},
    Fields: ({ at }) => (
      <Flags path={at('events')} label="Events" options={choicesOf(APP_EVENTS)} fallback={['started']} />
    ),
  },
  editor: {
    label: 'Something happens in the editor',
    fresh: { event: 'file_saved' },
    Fields: ({ at }) => (
      <>
        <Select path={at('event')} label="Event" required options={choicesOf(EDITOR_EVENTS)} />
        <Settle path={at('settle')} tiers={TIERS} />
      </>
    ),
  },
  after: { label: 'Another automation has run', fresh: { automation: '' }, Fields: After },
};

const BATCHES = { none: 'One at a time', every: 'Together, at an interval', cron: 'Together, at set times' };

function Batch(): JSX.Element {
  const kind = keyAmong(useForm().get(['batch']), ['every', 'cron']) ?? 'none';
  const switchTo = useKindSwitch(['batch'], kind);
  const fresh = { none: undefined, every: { every: '1h' }, cron: { cron: '0 8 * * *' } };
  return (
    <Columns>
      <Picker
        label="Handle events"
        value={kind}
        options={choicesOf(BATCHES)}
        onChange={(next) => switchTo(next, fresh[next])}
      />
      {kind === 'every' && <Interval path={['batch', 'every']} />}
      {kind === 'cron' && <Cron path={['batch', 'cron']} />}
      {kind === 'cron' && <TimeZone path={['batch', 'timezone']} />}
    </Columns>
  );
}

export function When(): JSX.Element {
  const { get } = useForm();
  const kind = keyAmong(get(['when']), TRIGGER_KINDS);
  const switchTo = useKindSwitch(['when'], kind ?? '');
  const { Fields, Advanced }: Partial<TriggerForm> = kind ? TRIGGERS[kind] : {};
  const at = (key: string): Path => ['when', kind!, key];
  const options = TRIGGER_KINDS.map((value) => ({ value, label: TRIGGERS[value].label }));
  return (
    <Section path={['when']} title="When" icon="clockface">
      <Picker
        bare
        label="Trigger"
        value={kind ?? ''}
        options={including(options, kind ?? '')}
        onChange={(next) => switchTo(next, { [next]: TRIGGERS[next as TriggerKind].fresh })}
      />
      {Fields && <Fields at={at} />}
      <Fold name="when">
        {Advanced && <Advanced at={at} />}
        {(kind !== 'schedule' || get(['batch']) !== undefined) && <Batch />}
        <Flag path={['enabled']} label="Enabled" fallback />
      </Fold>
    </Section>
  );
}
