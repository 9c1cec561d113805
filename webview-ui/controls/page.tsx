import { render, type JSX } from 'preact';
import { useCallback, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { rpcOver } from '../../src/schema/rpc/calls.ts';
import type { PanelCalls, PanelState } from '../../src/schema/webview/panel.ts';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): PanelState | undefined;
  setState(state: PanelState): void;
};

type Handler = (...args: never[]) => void;

const editor = acquireVsCodeApi();
const state = editor.getState() ?? { input: undefined, kept: {} };
const handlers = new Map<string, Set<Handler>>();
const dispatcher = new Proxy(
  {},
  {
    get:
      (_, name: string) =>
      (...args: never[]): void =>
        handlers.get(name)?.forEach((handler) => handler(...args)),
  },
);
const calls = rpcOver<PanelCalls<unknown>>(
  {
    closed: new Promise(() => {}),
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- the editor's API has no origin
    send: (message) => editor.postMessage(message),
    receive: (receiver) => window.addEventListener('message', (event) => receiver(event.data)),
  },
  dispatcher,
);

const [language = 'en'] = Intl.DateTimeFormat.supportedLocalesOf(document.documentElement.dataset.locale);
/** The editor's display language, for dates and numbers. Times have 24 hours, as in the files and the trees. */
export const locale = new Intl.Locale(language, { hourCycle: 'h23' }).toString();

/** The methods that this page's panel serves. */
export function hostCalls<Host>(): Host {
  return calls as Host;
}

/** Draws the page with what its panel was opened with. */
export async function mount<Input>(draw: (input: Input) => JSX.Element): Promise<void> {
  state.input = await calls.ready();
  editor.setState(state);
  render(draw(state.input as Input), document.getElementById('root')!);
}

/** Handles the panel's calls to the page while the component is drawn. */
export function usePageCalls<Page>(methods: Partial<Page>): void {
  const latest = useRef(methods as Record<string, Handler>);
  latest.current = methods as Record<string, Handler>;
  useLayoutEffect(() => {
    const removals = Object.keys(latest.current).map((name) => {
      const handler: Handler = (...args) => latest.current[name]?.(...args);
      handlers.set(name, (handlers.get(name) ?? new Set<Handler>()).add(handler));
      return () => handlers.get(name)?.delete(handler);
    });
    return () => removals.forEach((remove) => remove());
  }, []);
}

/** Like `useState`, but the value survives hiding the panel and reloading the window. It must be JSON. */
export function useKept<Value>(
  name: string,
  initial: Value,
): [Value, (next: Value | ((previous: Value) => Value)) => void] {
  const [value, setValue] = useState((state.kept[name] ?? initial) as Value);
  const latest = useRef(value);
  const keep = useCallback(
    (next: Value | ((previous: Value) => Value)): void => {
      latest.current =
        typeof next === 'function' ? (next as (previous: Value) => Value)(latest.current) : next;
      state.kept[name] = latest.current;
      editor.setState(state);
      setValue(latest.current);
    },
    [name],
  );
  return [value, keep];
}
