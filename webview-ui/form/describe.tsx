import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/schema/errors.ts';
import { Banner, Button, Link, ProgressRing, TextArea, useKept } from '../controls/index.ts';
import { BLANK, startingFrom, type DraftState, type UpdateDraft } from './draft/state.ts';
import { focusWithin } from './fields/problems.tsx';
import { host } from './host.ts';

const EXAMPLES = [
  'Every Friday at 16:00, summarise this week in AI research',
  'Every morning at 8:00 AM, tell me if the price at https://example.com/bike is below 500 €',
  'When a PDF lands in Downloads, summarise it',
];

export function Describe(props: {
  given: string | undefined;
  draft: DraftState;
  update: UpdateDraft;
}): JSX.Element {
  const { given, draft, update } = props;
  const [description, setDescription] = useKept('description', given ?? '');
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const box = useRef<HTMLElement>(null);
  const first = draft.text === '';

  async function fillIn(): Promise<void> {
    if (busy || description.trim() === '') return;
    setBusy(true);
    setError(undefined);
    try {
      const { text, library, ...reading } = await host.describe(description, draft.scope);
      update((now) => ({ ...now, ...startingFrom(text), library, reading }));
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void fillIn();
  }

  function start(text: string): void {
    focusWithin(box.current);
    setDescription(text);
  }

  function byHand(): void {
    focusWithin(box.current);
    update((now) => ({ ...now, ...startingFrom(BLANK) }));
  }

  useEffect(() => {
    if (!first) return;
    focusWithin(box.current);
    if (given) void fillIn();
  }, []);

  return (
    <section class="stack" aria-label="Describe it" ref={box}>
      <div class="field">
        <div class="label" aria-hidden="true">
          Describe it
        </div>
        <TextArea
          label="Describe it"
          rows={first ? 3 : 2}
          value={description}
          placeholder="Say when it should run, what it should do, and when you want to hear about it."
          onInput={setDescription}
          onKeyDown={onKeyDown}
        />
      </div>
      <div class="row">
        <Button secondary={!first} disabled={description.trim() === ''} onClick={fillIn}>
          Fill in the details
        </Button>
        {busy && <ProgressRing label="Reading your description" />}
        {first && !busy && (
          <Button secondary onClick={byHand}>
            Set it up by hand
          </Button>
        )}
        {!first && description && draft.text !== draft.origin && (
          <span class="hint">This replaces your changes below.</span>
        )}
      </div>
      {error && <Banner kind="error">{error}</Banner>}
      {first && (
        <div class="examples stack">
          <h2>For example</h2>
          <ul>
            {EXAMPLES.map((example) => (
              <li key={example}>
                <Link onClick={() => start(example)}>{example}</Link>
              </li>
            ))}
          </ul>
          <p class="muted">
            You can also <Link onClick={() => host.command('browseIdeas')}>start from an idea</Link>, or read{' '}
            <Link onClick={() => host.command('howItWorks')}>how it works</Link>. Nothing is saved until you
            say so.
          </p>
        </div>
      )}
    </section>
  );
}
