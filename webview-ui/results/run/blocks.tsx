import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { isObject, type Json } from '../../../src/schema/json.ts';
import type { Run, RunStatus, Verdict } from '../../../src/schema/run.ts';
import { STATUS_LABELS } from '../../../src/schema/status-labels.ts';
import { withoutMarks } from '../../../src/schema/webview/gist.ts';
import { Icon, Link } from '../../controls/index.ts';
import { StatusIcon } from '../status.tsx';
import { counted, oneLine, roughDuration } from '../text/format.ts';
import { withoutCodes } from '../text/terminal.ts';
import { resultStyle, type Block, type StepBlock, type ToolBlock } from './conversation.ts';
import { host } from './host.ts';
import { Message } from './message.tsx';
import { Cut, Disclosure, Labelled, Markdown, Output, Value } from './parts.tsx';

/** A loop can have thousands of steps. The newest are drawn, and more on request. */
const BLOCKS_AT_A_TIME = 200;
const LONGEST_ACTION_LINE = 120;

interface BlocksProps {
  blocks: Block[];
  /** What has not ended is still going on, and was not cut off. */
  live: boolean;
}

export function Blocks({ blocks, live }: BlocksProps): JSX.Element {
  const [most, setMost] = useState(BLOCKS_AT_A_TIME);
  const hidden = Math.max(0, blocks.length - most);
  const lastAttempt = blocks.findLastIndex(({ type }) => type === 'attempt');
  return (
    <>
      {hidden > 0 && (
        <p>
          <Link onClick={() => setMost(most + BLOCKS_AT_A_TIME)}>
            Show more of {counted(hidden, 'earlier item')}
          </Link>
        </p>
      )}
      {blocks.slice(hidden).map((block, offset) => (
        <BlockView key={hidden + offset} block={block} live={live && hidden + offset > lastAttempt} />
      ))}
    </>
  );
}

function BlockView({ block, live }: { block: Block; live: boolean }): JSX.Element | null {
  switch (block.type) {
    case 'attempt':
      return <p class="attempt muted">Attempt {block.attempt}</p>;
    case 'note':
      return (
        <p class="line muted">
          <Icon name="info" />
          <span class="plain">{block.text}</span>
        </p>
      );
    case 'action':
      return <Action text={block.text} />;
    case 'conditions':
      return <Conditions verdicts={block.verdicts} />;
    case 'output':
      return block.text.trim() ? <Output text={block.text} part="end" /> : null;
    case 'message':
      return <Message message={block} live={live} />;
    case 'tool':
      return <ToolCall call={block} live={live} />;
    case 'step':
      return <Step step={block} live={live} />;
  }
}

export function RunResult({ run, blocks }: { run: Run; blocks: Block[] }): JSX.Element {
  if (!run.result_cut) return <Result result={run.result} blocks={blocks} />;
  return (
    <Labelled label="Result">
      <Value value={run.result} />
      <Cut part="start" open={() => host.openResult(run.id)} />
    </Labelled>
  );
}

function Result({ result, blocks }: { result: Json; blocks: Block[] }): JSX.Element | null {
  const style = resultStyle(result, blocks);
  if (style === 'shown') return null;
  return (
    <Labelled label="Result">
      {style === 'markdown' ? <Markdown text={String(result)} /> : <Value value={result} />}
    </Labelled>
  );
}

function Action({ text }: { text: string }): JSX.Element {
  if (text.length > LONGEST_ACTION_LINE || text.trim().includes('\n')) {
    return (
      <Disclosure icon={<Icon name="terminal" />} title="Action" summary={oneLine(text)}>
        {() => <Output text={text} />}
      </Disclosure>
    );
  }
  return (
    <p class="line">
      <Icon name="terminal" />
      <code>{text}</code>
    </p>
  );
}

function Conditions({ verdicts }: { verdicts: Verdict[] }): JSX.Element {
  return (
    <ul class="conditions" aria-label="Conditions">
      {verdicts.map(({ condition, holds, saw }, index) => (
        <li key={index} class="line">
          <Icon
            name={holds ? 'check' : holds === null ? 'dash' : 'close'}
            class={`status-icon is-${holds ? 'ran' : 'skipped'}`}
            label={holds ? 'Holds' : holds === null ? 'Not checked' : 'Does not hold'}
          />
          <span>
            <span class="title">Only when</span> {condition}
            {saw && <span class="muted"> (saw {saw})</span>}
          </span>
        </li>
      ))}
    </ul>
  );
}

const unfinished = (live: boolean): RunStatus => (live ? 'running' : 'stopped');

function ToolCall({ call: { name, input, result }, live }: { call: ToolBlock; live: boolean }): JSX.Element {
  const status = result ? (result.outcome === 'done' ? 'ran' : 'failed') : unfinished(live);
  const verdict = result?.outcome === 'refused' ? 'Refused' : STATUS_LABELS[status];
  const subject = isObject(input)
    ? (input.query ?? input.path ?? input.url ?? input.command ?? input)
    : input;
  return (
    <Disclosure
      icon={status === 'ran' ? <Icon name="tools" /> : <StatusIcon status={status} />}
      title={<code>{name}</code>}
      summary={oneLine(subject)}
      aside={status === 'ran' ? roughDuration(result!.ms) : verdict}
    >
      {() => (
        <>
          <Labelled label="Input">
            <Value value={input} />
          </Labelled>
          {result?.output && (
            <Labelled label="Output">
              <Output text={result.output} />
            </Labelled>
          )}
        </>
      )}
    </Disclosure>
  );
}

function Step({
  step: { label, input, blocks, ending },
  live,
}: {
  step: StepBlock;
  live: boolean;
}): JSX.Element {
  const status = ending?.status ?? unfinished(live);
  const printed = blocks.some(({ type }) => type === 'output' || type === 'step');
  const answered = blocks.some(({ type }) => type === 'message');
  const result =
    answered && typeof ending?.result === 'string' ? withoutMarks(ending.result) : ending?.result;
  const exit = ending?.exit_code ? `exit ${ending.exit_code}, ` : '';
  return (
    <Disclosure
      icon={<StatusIcon status={status} label={STATUS_LABELS[status]} />}
      title={label}
      summary={oneLine(ending?.error ?? result)}
      aside={status === 'skipped' ? 'Skipped' : ending && exit + roughDuration(ending.ms)}
      open={status !== 'ran' && status !== 'skipped'}
    >
      {() => (
        <>
          {input !== null && (
            <Disclosure icon={<Icon name="symbol-parameter" />} title="Input" summary={oneLine(input)}>
              {() => <Value value={input} />}
            </Disclosure>
          )}
          <Blocks blocks={blocks} live={live && !ending} />
          {ending?.output && !printed && ending.output.trim() !== ending.result && (
            <Output text={ending.output} part="end" />
          )}
          {ending && <Result result={ending.result} blocks={blocks} />}
          {ending?.error && !printed && <p class="plain">{withoutCodes(ending.error)}</p>}
        </>
      )}
    </Disclosure>
  );
}
