import { useMemo } from 'preact/hooks';
import type { Automation } from '../../../src/schema/files/automation.ts';
import { readDefinition } from '../../../src/schema/files/read.ts';
import { isObject, type JsonObject } from '../../../src/schema/json.ts';
import { TRIGGER_KINDS } from '../../../src/schema/kinds.ts';
import type { Finding } from '../../../src/schema/problem.ts';
import { eventNamesOf, valueName, valueNamesOf } from '../../../src/schema/value-names.ts';
import type { Offers } from '../../../src/schema/webview/form.ts';
import { host } from '../host.ts';
import { blocking } from './awaited-secret.ts';
import type { Form } from './context.ts';
import { passedTime } from './passed-time.ts';
import { keyAmong, valueAt } from './paths.ts';
import { edit } from './rewrite.ts';
import { settingsOf } from './settings.ts';
import type { DraftState, UpdateDraft } from './state.ts';
import { useAnswer } from './use-answer.ts';
import { knownWorkflows } from './workflows.ts';

const NO_OFFERS: Offers = { scopes: [], automations: [], library: [], secrets: [], toolServers: [] };
/** The engine is asked once the typing pauses. */
const CHECK_DELAY = 250;

/** Enough of a trigger to tell its values, even while it has errors. */
function looseTrigger(data: JsonObject): Pick<Automation, 'when' | 'batch'> {
  const kind = keyAmong(data.when, TRIGGER_KINDS);
  const written = kind && valueAt(data, ['when', kind]);
  const settings = isObject(written) ? written : {};
  const when = kind ? { [kind]: { ...settings, path: String(settings.path ?? ''), events: undefined } } : {};
  return { when, batch: data.batch } as Pick<Automation, 'when' | 'batch'>;
}

/** `revision` grows whenever something outside the form may have changed. */
export function useFormModel(
  draft: DraftState,
  data: JsonObject,
  update: UpdateDraft,
  revision: number,
): { form: Form; problems: Finding[] } {
  const { scope, text, library, file } = draft;
  const { value: offers = NO_OFFERS, error: noOffers } = useAnswer(() => host.offers(), [revision]);
  const models = useAnswer(() => host.listModels(), [revision]).value ?? [];
  const workflows = useMemo(() => knownWorkflows(offers, library, scope), [offers, library, scope]);
  const checked = useMemo(() => readDefinition('automation', text), [text]);
  const linked = useAnswer(
    async () => (checked.value ? host.checkDraft({ scope, text, library }) : []),
    [scope, text, library, revision],
    CHECK_DELAY,
  );
  const trigger = checked.value ?? looseTrigger(data);
  const secrets = offers.secrets.map((name) => valueName(`secrets.${name}`, 'A stored secret'));
  const saved = useMemo(() => file && readDefinition('automation', file.text).value, [file]);
  const obstacles = [
    ...passedTime(checked.value, saved),
    ...blocking(linked.value ?? [], checked.value, offers.secrets),
  ];
  const failure = linked.error ?? noOffers;
  return {
    problems: checked.problems ?? (failure ? [{ path: [], message: failure }] : obstacles),
    form: {
      draft,
      offers,
      models,
      workflows,
      automation: checked.value,
      eventNames: eventNamesOf(trigger.when),
      valueNames: [...valueNamesOf(trigger), ...secrets],
      get: (path) => valueAt(data, path),
      set(path, value) {
        let edited = text;
        update((now) => ({ ...now, text: (edited = edit(now.origin, now.text, path, value)) }));
        return valueAt(settingsOf(edited), path);
      },
    },
  };
}
