import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/schema/errors.ts';
import { splitKey } from '../../../src/schema/identity.ts';
import type { EventChoice } from '../../../src/schema/rpc/runs.ts';
import type { SavedAutomation } from '../../../src/schema/webview/form.ts';
import { Button, Dropdown, Icon, Link, locale } from '../../controls/index.ts';
import { blocking } from '../draft/awaited-secret.ts';
import { useForm } from '../draft/context.ts';
import { finalText, isUnsaved, type UpdateDraft } from '../draft/state.ts';
import { goTo, useObstacles, type Obstacle } from '../fields/problems.tsx';
import { host } from '../host.ts';
import type { Trial } from './trial.tsx';

interface Props {
  update: UpdateDraft;
  saved: SavedAutomation | null | undefined;
  /** A reason not to save that no field has. */
  held: string | undefined;
  /** The models that the draft names. */
  models: string[];
  event: EventChoice;
  onTrial(trial: Trial): void;
  /** The file may no longer be as the form knows it. */
  onStale(): void;
}

function savedStatus(saved: SavedAutomation | null | undefined): string {
  if (saved?.state === 'paused' || saved?.state === 'disabled') return 'Saved. It is turned off.';
  if (saved?.problem) return `Saved, but it needs attention: ${saved.problem}`;
  if (!saved?.next_run) return 'Saved.';
  const time = new Date(saved.next_run).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });
  return `Saved. Next run: ${time}`;
}

function Reason({ obstacles: [first, ...rest] }: { obstacles: Obstacle[] }): JSX.Element {
  const { reason, place } = first!;
  return (
    <span title={reason}>
      {place && (
        <>
          <Link onClick={() => goTo(place.id)}>{place.label}</Link>:{' '}
        </>
      )}
      {reason}
      {rest.length > 0 && ` (and ${rest.length} more)`}
    </span>
  );
}

export function ActionBar({ update, saved, held, models, event, onTrial, onStale }: Props): JSX.Element {
  const { draft, offers, automation } = useForm();
  const { scope, text, library, file } = draft;
  const faults = useObstacles();
  const obstacles = held ? [{ reason: held }, ...faults] : faults;
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<{ text: string; message: string }>();
  const subject = { scope, text, library };
  const settled = file && !isUnsaved(draft) && saved?.state !== 'needs_approval' ? file : undefined;

  const attempt = (work: () => Promise<void>) => async (): Promise<void> => {
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    await work().catch((error: unknown) => setFailure({ text, message: messageOf(error) }));
    setBusy(false);
  };
  const save = attempt(async () => {
    // The last keystrokes may not have been checked yet.
    const [problem] = blocking(await host.checkDraft(subject), automation, offers.secrets);
    if (problem) throw new Error(problem.message);
    const final = finalText(draft, automation!);
    const request = { ...subject, text: final, id: file && splitKey(file.key).id, replaces: file?.text };
    const row = await host.save(request).catch((error: unknown) => {
      onStale();
      throw error;
    });
    update((now) => ({
      origin: final,
      text: now.text === text ? final : now.text,
      scope: row.scope,
      library: [],
      file: { key: row.key, text: final },
    }));
  });
  const runNow = attempt(async () => onTrial({ title: 'Run', runId: (await host.runNow(file!.key)).id }));
  const preview = attempt(async () =>
    onTrial({ title: 'Preview', preview: await host.preview(subject, event) }),
  );
  const testRun = attempt(async () => {
    await host.askForConsent(models);
    onTrial({ title: 'Test run', runId: (await host.testRun(subject, event)).id });
  });

  useLayoutEffect(() => {
    const onKeyDown = ({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): void => {
      if (key !== 's' || !(ctrlKey || metaKey) || shiftKey || altKey) return;
      if (!settled && obstacles.length === 0) void save();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  });

  const failed = failure?.text === text && !held ? failure.message : undefined;
  return (
    <footer class="action-bar">
      <div class="row">
        <Button disabled={obstacles.length > 0} icon={settled && 'play'} onClick={settled ? runNow : save}>
          {settled ? 'Run now' : 'Save'}
        </Button>
        {!file && offers.scopes.length > 1 && (
          <Dropdown
            label="Save to"
            value={scope}
            options={offers.scopes.map((choice) => ({ value: choice.scope, label: `to ${choice.label}` }))}
            onChange={(next) => update((now) => ({ ...now, scope: next }))}
          />
        )}
        <Button
          secondary
          disabled={faults.length > 0}
          title="Really runs it once, without saving"
          onClick={testRun}
        >
          Test run
        </Button>
        <Button
          secondary
          disabled={!automation}
          title="Shows what would be run or sent, at no cost"
          onClick={preview}
        >
          Preview
        </Button>
        <p class="with-icon status" role="status">
          {obstacles.length > 0 ? (
            <>
              <Icon name="info" />
              <Reason obstacles={obstacles} />
            </>
          ) : (
            (failed ?? settled) && (
              <>
                {failed ? (
                  <Icon name="error" class="outcome-failed" />
                ) : saved?.problem ? (
                  <Icon name="warning" />
                ) : (
                  <Icon name="pass" class="outcome-ran" />
                )}
                {failed ?? savedStatus(saved)}
              </>
            )
          )}
        </p>
      </div>
    </footer>
  );
}
