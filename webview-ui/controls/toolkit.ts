import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeLink,
  vsCodeOption,
  vsCodeProgressRing,
  vsCodeTextArea,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import type { FunctionComponent, RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeLink(),
  vsCodeOption(),
  vsCodeProgressRing(),
  vsCodeTextArea(),
  vsCodeTextField(),
);

/** A toolkit element as a JSX tag. Only the wrappers in this folder, which have real types, use it. */
export function element(name: string): FunctionComponent<Record<string, unknown>> {
  return `vscode-${name}` as never;
}

export type Aria = Record<`aria-${string}`, string | boolean | undefined>;

/**
 * Puts ARIA attributes on the native control inside a toolkit element. The toolkit labels the outer
 * element, which has no role, with words like "Text field"; that label is taken off.
 */
export function useInnerAria(aria: Aria): RefObject<HTMLElement | null> {
  const outer = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    outer.current?.removeAttribute('aria-label');
    const control = outer.current?.shadowRoot?.querySelector('.control');
    for (const [name, value] of Object.entries(aria)) {
      if (value === undefined) control?.removeAttribute(name);
      else control?.setAttribute(name, String(value));
    }
  });
  return outer;
}
