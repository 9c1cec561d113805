import type { JSX } from 'preact';
import { Icon } from '../../controls/index.ts';
import { counted, oneLine, roughDuration } from '../text/format.ts';
import type { MessageBlock } from './conversation.ts';
import { Disclosure, Markdown, Output } from './parts.tsx';

export function Message(props: { message: MessageBlock; live: boolean }): JSX.Element {
  const { role, text, model, tokens, ms, partial } = props.message;
  if (role !== 'assistant') {
    const [icon, title] = role === 'user' ? ['comment', 'Prompt'] : ['book', 'Instructions'];
    return (
      <Disclosure icon={<Icon name={icon} />} title={title} summary={oneLine(text)}>
        {() => <Output text={text} />}
      </Disclosure>
    );
  }

  const progress = partial && (props.live ? 'Writing…' : 'Cut off');
  const facts = [model, tokens && counted(tokens, 'token'), ms !== undefined && roughDuration(ms), progress];
  // An answer for `returns` or a notify rule is data. The result that is read from it follows.
  if (/^\s*(?:```json\s*)?\{\s*"/.test(text)) {
    return (
      <Disclosure icon={<Icon name="sparkle" />} title="Answer" summary={facts.filter(Boolean).join(' · ')}>
        {() => <Output text={text} />}
      </Disclosure>
    );
  }
  return (
    <div class="answer" aria-busy={partial && props.live}>
      <p class="line">
        <Icon name="sparkle" />
        <span class="facts muted">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      {text.trim() && <Markdown text={text} />}
    </div>
  );
}
