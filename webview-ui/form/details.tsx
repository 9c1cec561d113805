import type { JSX } from 'preact';
import type { JsonObject } from '../../src/schema/json.ts';
import { modelsIn, usesOf, type Shelf } from '../../src/schema/uses.ts';
import type { SavedAutomation } from '../../src/schema/webview/form.ts';
import { useKept } from '../controls/index.ts';
import { FormContext, type Form } from './draft/context.ts';
import { suggestedName, type DraftState, type UpdateDraft } from './draft/state.ts';
import { useFormModel } from './draft/use-form.ts';
import { Fold } from './fields/layout.tsx';
import { ProblemBoard } from './fields/problems.tsx';
import { Text } from './fields/text.tsx';
import { ActionBar } from './review/action-bar.tsx';
import { Summary } from './review/summary.tsx';
import { SampleEvent, sampleFrom, TrialCard, type SampleTexts, type Trial } from './review/trial.tsx';
import { Do } from './sections/do.tsx';
import { Notify } from './sections/notify.tsx';
import { OnlyWhen } from './sections/only-when.tsx';
import { Queue } from './sections/queue.tsx';
import { When } from './sections/when.tsx';

interface Props {
  draft: DraftState;
  data: JsonObject;
  update: UpdateDraft;
  revision: number;
  saved: SavedAutomation | null | undefined;
  held: string | undefined;
  onStale(): void;
}

/** One for each model call that the draft can make; undefined is the default model. */
function modelsOf({ automation, workflows, draft }: Form): (string | undefined)[] {
  const shelf: Shelf = {
    workflow: (key) => workflows.find((known) => known.key === key)?.workflow,
    agent: () => undefined,
  };
  return automation ? modelsIn(usesOf(automation, draft.scope, shelf), shelf).map(({ model }) => model) : [];
}

/** The form proper: its sections, the summary beside them, and the buttons below. */
export function Details({ draft, data, update, revision, ...bar }: Props): JSX.Element {
  const { form, problems } = useFormModel(draft, data, update, revision);
  const [trial, setTrial] = useKept<(Trial & { of: string }) | null>('trial', null);
  const [sampleTexts, setSampleTexts] = useKept<SampleTexts>('sample', {});
  const models = modelsOf(form);
  const sampled = form.valueNames.filter(
    ({ name }) => !/^(?:fired_at|date|time|previous|secrets|schedule)\b/.test(name),
  );
  const hasEvents = form.get(['when', 'schedule']) === undefined;
  return (
    <FormContext.Provider value={form}>
      <ProblemBoard problems={problems}>
        <div class="sections">
          <Text
            path={['name']}
            label="Name"
            placeholder={form.automation && !draft.file ? suggestedName(form.automation) : 'What to call it'}
          />
          <When />
          <OnlyWhen />
          <Do />
          <Notify />
          <Queue />
        </div>
        <div class="review stack">
          <Summary saved={bar.saved} usesModel={models.length > 0} />
          {trial && (
            <TrialCard trial={trial} stale={trial.of !== draft.text} onClose={() => setTrial(null)} />
          )}
          {hasEvents && <SampleEvent names={sampled} texts={sampleTexts} onChange={setSampleTexts} />}
          <Fold name="yaml" title="As a file">
            <pre tabIndex={0}>{draft.text}</pre>
          </Fold>
        </div>
        <ActionBar
          {...bar}
          update={update}
          models={models.filter((model) => model !== undefined)}
          event={{ values: hasEvents ? sampleFrom(sampled, sampleTexts) : undefined }}
          onTrial={(next) => setTrial({ ...next, of: draft.text })}
        />
      </ProblemBoard>
    </FormContext.Provider>
  );
}
