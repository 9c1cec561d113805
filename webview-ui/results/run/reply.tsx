import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Run } from '../../../src/schema/run.ts';
import { SECOND } from '../../../src/schema/units.ts';
import { IconButton, TextArea, useKept } from '../../controls/index.ts';
import { useTask } from '../hooks.ts';
import { ErrorBanner } from '../status.tsx';
import { host } from './host.ts';

const TELL_EVERY = 5 * SECOND;
const MOST_ROWS = 8;

const tellChatting = (): void => void host.chatting().catch(() => undefined);

interface ReplyProps {
  to: Run;
  /** An earlier reply is being answered. */
  answering: boolean;
  onStarted(run: Run): void;
}

export function Reply({ to, answering, onStarted }: ReplyProps): JSX.Element {
  const [text, setText] = useKept(`reply ${to.thread}`, '');
  const toldAt = useRef(-Infinity);
  const task = useTask();

  useEffect(() => {
    const timer = answering ? setInterval(tellChatting, TELL_EVERY) : undefined;
    return () => clearInterval(timer);
  }, [answering]);

  function type(typed: string): void {
    setText(typed);
    if (performance.now() - toldAt.current < TELL_EVERY) return;
    toldAt.current = performance.now();
    tellChatting();
  }

  function send(): void {
    if (text.trim() === '') return;
    task.start(async () => {
      onStarted(await host.reply(to.id, text.trim()));
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <footer class="reply">
      <ErrorBanner error={task.error} />
      <div class="reply-box">
        <TextArea
          label="Reply"
          placeholder="Reply to carry the conversation on"
          description="Enter sends. Shift and Enter starts a new line."
          rows={Math.min(MOST_ROWS, text.split('\n').length)}
          value={text}
          onInput={type}
          onKeyDown={onKeyDown}
        />
        <IconButton icon="send" label="Send" disabled={text.trim() === '' || task.busy} onClick={send} />
      </div>
    </footer>
  );
}
