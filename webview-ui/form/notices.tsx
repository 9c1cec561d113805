import type { JSX } from 'preact';
import type { SavedAutomation } from '../../src/schema/webview/form.ts';
import { Banner, Button, Link } from '../controls/index.ts';
import { startingFrom, type DraftState, type UpdateDraft } from './draft/state.ts';
import { host } from './host.ts';

const list = (items: string[]): JSX.Element => (
  <ul>
    {items.map((item) => (
      <li key={item}>{item}</li>
    ))}
  </ul>
);

/** What Describe it left out, and what it filled in unasked. */
export function Reading({ reading }: { reading: NonNullable<DraftState['reading']> }): JSX.Element {
  const { notUnderstood, assumed, model } = reading;
  return (
    <>
      {notUnderstood.length > 0 && (
        <Banner kind="warning">
          <strong>Not understood, so set this below:</strong>
          {list(notUnderstood)}
        </Banner>
      )}
      {(assumed.length > 0 || model) && (
        <Banner kind="info">
          {model && <p>Drafted by {model}. Check it before you save.</p>}
          {assumed.length > 0 && <strong>Assumed:</strong>}
          {assumed.length > 0 && list(assumed)}
        </Banner>
      )}
    </>
  );
}

export function Conflict(props: {
  draft: DraftState;
  saved: SavedAutomation | null;
  update: UpdateDraft;
}): JSX.Element {
  const { draft, saved, update } = props;
  const detach = (
    <Button secondary onClick={() => update((now) => ({ ...now, file: undefined }))}>
      Make mine a new automation
    </Button>
  );
  if (!saved) {
    return (
      <Banner kind="warning">
        <p>The file was deleted while this form was open.</p>
        <div class="row">{detach}</div>
      </Banner>
    );
  }
  const file = { key: saved.key, text: saved.text };
  return (
    <Banner kind="warning">
      <p>The file changed while you were editing here. It has not been overwritten.</p>
      <div class="row">
        <Button secondary onClick={() => host.compare(file.key, draft.text)}>
          Compare
        </Button>
        <Button secondary onClick={() => update((now) => ({ ...now, file, ...startingFrom(file.text) }))}>
          Use the file's version
        </Button>
        <Button secondary onClick={() => update((now) => ({ ...now, file }))}>
          Keep mine
        </Button>
        {detach}
      </div>
    </Banner>
  );
}

export function Unapproved({ saved }: { saved: SavedAutomation }): JSX.Element {
  return (
    <Banner kind="warning">
      This automation waits for your approval, and saving approves it.{' '}
      <Link onClick={() => host.command('review', saved.key)}>Review all that it can do</Link>
    </Banner>
  );
}
