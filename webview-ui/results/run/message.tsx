import type { JSX } from 'preact';
import { Icon } from '../../controls/index.ts';
import { counted, oneLine, roughDuration } from '../text/format.ts';
import type { MessageBlock } from './conversation.ts';
import { Disclosure, Markdown, Output } from './parts.tsx';

export function Message(props: { message: MessageBlock; live: boolean; isReply: boolean }): JSX.Element {
  const { role, text, model, tokens, ms, partial } = props.message;
  if (role === 'user' && props.isReply) {
    return (
      <p class="said plain">
        <span class="visually-hidden">You: </span>
        {text}
      </p>
    );
  }
  if (role !== 'assistant') {
    const [icon, title] = role === 'user' ? ['comment', 'Prompt'] : ['book', 'Instructions'];
    return (
      <Disclosure icon={<Icon name={icon} />} title={title} summary={oneLine(text)}>
        {() => <Output text={text} />}
      </Disclosure>
    );
  }

  const facts = [tokens && counted(tokens, 'token'), ms !== undefined && roughDuration(ms)];
  if (partial) facts.push(props.live ? 'Writing…' : 'Cut off');
  // An answer for `returns` or a notify rule is data, which Markdown would mangle.
  const isData = /^\s*\{\s*"/.test(text);
  return (
    <div class="answer" aria-busy={partial && props.live}>
      <p class="line">
        <Icon name="sparkle" />
        <span class="facts muted">
          <span>{model ?? 'Model'}</span>
          {facts.filter(Boolean).map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
        </span>
      </p>
      {text.trim() && (isData ? <Output text={text} /> : <Markdown text={text} />)}
    </div>
  );
}
