import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const NEAR_END = 24;

export interface ScrollAnchor {
  scroller: RefObject<HTMLElement | null>;
  /** Keeps the end in view as it grows. */
  followEnd(): void;
}

/**
 * Keeps the right thing in view while runs load and stream in: the start of the run that was opened, until
 * the user takes over, or the end, while something is running and the user has not scrolled away from it.
 */
export function useScrollAnchor(
  runId: string,
  opensAtEnd: boolean | undefined,
  streaming: boolean,
): ScrollAnchor {
  const scroller = useRef<HTMLElement>(null);
  const state = useRef({ anchor: 'run' as 'run' | 'end' | 'none', streaming }).current;
  state.streaming = streaming;

  useLayoutEffect(() => {
    if (opensAtEnd) state.anchor = 'end';
  }, [opensAtEnd === undefined]);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const atEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END;
    let placedAt = 0;
    const observer = new ResizeObserver(() => {
      if (state.anchor === 'end') element.scrollTop = element.scrollHeight;
      if (state.anchor === 'run') element.scrollTop = document.getElementById(`run-${runId}`)?.offsetTop ?? 0;
      placedAt = element.scrollTop;
    });
    observer.observe(element.firstElementChild!);
    observer.observe(element);

    const listening = new AbortController();
    const on = (type: string, listener: (event: Event) => void): void =>
      element.addEventListener(type, listener, { signal: listening.signal, passive: true, capture: true });
    on('scroll', ({ target }) => {
      if (target !== element || element.scrollTop === placedAt) return;
      // The browser scrolls too, when something above grows; that is no reason to let go.
      if (atEnd() && state.streaming) state.anchor = 'end';
      else if (state.anchor === 'end' && element.scrollTop < placedAt && !atEnd()) state.anchor = 'none';
    });
    for (const type of ['wheel', 'pointerdown', 'keydown']) {
      on(type, () => {
        if (type !== 'wheel' || state.anchor === 'run') state.anchor = 'none';
      });
    }
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  return { scroller, followEnd: () => void (state.anchor = 'end') };
}
