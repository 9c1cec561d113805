import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { FormInput, FormPage } from '../../src/schema/webview/form.ts';
import { Banner, IconButton, Link, useKept, usePageCalls } from '../controls/index.ts';
import { Describe } from './describe.tsx';
import { Details } from './details.tsx';
import { settingsOf } from './draft/settings.ts';
import { firstDraft, isUnsaved, startingFrom } from './draft/state.ts';
import { useAnswer } from './draft/use-answer.ts';
import { host } from './host.ts';
import { Conflict, Reading, Unapproved } from './notices.tsx';

export function App({ input }: { input: FormInput }): JSX.Element {
  const [draft, update] = useKept(
    'draft',
    useMemo(() => firstDraft(input), []),
  );
  const [revision, setRevision] = useState(0);
  const refresh = (): void => setRevision((count) => count + 1);
  usePageCalls<FormPage>({ refresh });
  // Secrets and settings are changed elsewhere in the editor.
  useEffect(() => {
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, []);

  const { text, file } = draft;
  const data = useMemo(() => settingsOf(text), [text]);
  const unsaved = isUnsaved(draft);
  const answer = useAnswer(
    async () => file && { file, saved: await host.saved(file.key) },
    [file, revision],
  ).value;
  // An answer about an earlier state of the draft says nothing about this one.
  const saved = answer?.file === file ? answer?.saved : undefined;
  const differs = saved !== undefined && saved?.text !== file?.text;
  const conflict = differs && (unsaved || saved === null);
  useLayoutEffect(() => {
    if (!saved || !differs || unsaved) return;
    update((now) => ({ ...now, ...startingFrom(saved.text), file: { key: saved.key, text: saved.text } }));
  }, [saved]);

  const title = file ? String(data?.name ?? saved?.name ?? 'Automation') : 'New Automation';
  useEffect(() => void host.showing({ key: file?.key, title, unsaved }), [file?.key, title, unsaved]);

  const begun = file !== undefined || text !== '';
  return (
    <main class={begun ? 'form' : 'form first'}>
      <div class="intro stack">
        <div class="heading">
          <h1 class="grow">{title}</h1>
          {file && (
            <IconButton
              icon="history"
              label="Show history"
              onClick={() => host.command('showHistory', file.key)}
            />
          )}
          {file && (
            <IconButton
              icon="go-to-file"
              label="Open the file"
              onClick={() => host.command('openFile', file.key)}
            />
          )}
        </div>
        {!file && input.text === undefined && (
          <Describe given={input.description} draft={draft} update={update} />
        )}
        {!file && input.advice && <Banner kind="info">{input.advice}</Banner>}
        {draft.reading && <Reading reading={draft.reading} />}
        {conflict && <Conflict draft={draft} saved={saved} update={update} />}
        {saved?.state === 'needs_approval' && <Unapproved saved={saved} />}
        {begun && !data && (
          <Banner kind="error">
            The form can't show this, because it is not valid YAML.{' '}
            <Link onClick={() => (file ? host.command('openFile', file.key) : host.openText(text))}>
              Mend it in the editor
            </Link>
          </Banner>
        )}
      </div>
      {begun && data && (
        <Details
          {...{ draft, data, update, revision, saved }}
          held={conflict ? 'The file changed. Choose what to keep, at the top' : undefined}
          onStale={refresh}
        />
      )}
    </main>
  );
}
