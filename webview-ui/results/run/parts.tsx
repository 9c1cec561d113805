/** Ways to show text of any length and origin. What is too long for the page opens in an editor. */
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Json } from '../../../src/schema/json.ts';
import { KB } from '../../../src/schema/units.ts';
import { Icon, Link } from '../../controls/index.ts';
import { fieldsOf } from '../text/format.ts';
import { renderMarkdown } from '../text/markdown.ts';
import { tailOf, terminalSpans, withoutCodes } from '../text/terminal.ts';
import { host } from './host.ts';

const LONGEST_OUTPUT = 32 * KB;
const LONGEST_MARKDOWN = 100 * KB;
const LONGEST_FIELD = 2 * KB;
const MOST_FIELDS = 200;

export function Cut({ part, open }: { part: 'start' | 'end'; open(): unknown }): JSX.Element {
  return (
    <p class="cut muted">
      Only the {part} is shown. <Link onClick={open}>Open all of it in an editor</Link>
    </p>
  );
}

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(() => renderMarkdown(text.slice(0, LONGEST_MARKDOWN)), [text]);
  return (
    <>
      <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />
      {text.length > LONGEST_MARKDOWN && <Cut part="start" open={() => host.openText(text, 'markdown')} />}
    </>
  );
}

/** Of a command's output the end matters most; of anything else, the start. */
export function Output({ text, part = 'start' }: { text: string; part?: 'start' | 'end' }): JSX.Element {
  const content = useMemo(() => {
    const shown = part === 'end' ? tailOf(text, LONGEST_OUTPUT) : text.slice(0, LONGEST_OUTPUT);
    return terminalSpans(shown.trimEnd()).map((span) => (
      // oxlint-disable-next-line react/jsx-key -- spans are only ever redrawn in order
      <span class={`ansi-${span.colour ?? 'none'} ${span.bold ? 'ansi-bold' : ''}`}>{span.text}</span>
    ));
  }, [text, part]);
  return (
    <div>
      <div class={`output from-${part}`} tabIndex={0}>
        <pre>{content}</pre>
      </div>
      {text.length > LONGEST_OUTPUT && (
        <Cut part={part} open={() => host.openText(withoutCodes(text), 'plaintext')} />
      )}
    </div>
  );
}

export function Fields({ fields, code }: { fields: [string, string][]; code?: boolean }): JSX.Element {
  const cut = fields.length > MOST_FIELDS || fields.some(([, text]) => text.length > LONGEST_FIELD);
  return (
    <>
      <dl class="fields">
        {fields.slice(0, MOST_FIELDS).map(([name, text]) => (
          <div key={name}>
            <dt class="muted">{code ? <code>{name}</code> : name}</dt>
            <dd class="plain">{text.length > LONGEST_FIELD ? `${text.slice(0, LONGEST_FIELD)}…` : text}</dd>
          </div>
        ))}
      </dl>
      {cut && (
        <Cut
          part="start"
          open={() => host.openText(fields.map((field) => field.join(': ')).join('\n'), 'plaintext')}
        />
      )}
    </>
  );
}

export function Value({ value }: { value: Json }): JSX.Element {
  if (typeof value !== 'object') return <Output text={String(value)} />;
  const fields = Array.isArray(value) ? [] : fieldsOf(value);
  return fields.length > 0 ? (
    <Fields fields={fields} code />
  ) : (
    <Output text={JSON.stringify(value, null, 2)} />
  );
}

export function Labelled({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="labelled">
      <p class="label muted">{label}</p>
      {children}
    </div>
  );
}

interface DisclosureProps {
  icon: JSX.Element;
  title: ComponentChildren;
  summary?: string;
  /** Facts at the far end of the line. */
  aside?: ComponentChildren;
  /** Holds until the user opens or closes it. */
  open?: boolean;
  /** Drawn only while open. */
  children(): ComponentChildren;
}

export function Disclosure(props: DisclosureProps): JSX.Element {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? props.open ?? false;
  return (
    <div class="disclosure">
      <button type="button" class="line" aria-expanded={open} onClick={() => choose(!open)}>
        {props.icon}
        <span class="title">{props.title}</span>
        <span class="summary muted">{props.summary}</span>
        {props.aside && <span class="aside muted">{props.aside}</span>}
        <Icon name={open ? 'chevron-down' : 'chevron-right'} class="chevron" />
      </button>
      {open && <div class="disclosed">{props.children()}</div>}
    </div>
  );
}
