import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/schema/errors.ts';

const SHORTEST_PAUSE = 200;
const LONGEST_PAUSE = 2000;
/** A slow query, such as a search of every run, is repeated less often: the engine has other work. */
const PAUSE_FACTOR = 4;

export interface Task {
  busy: boolean;
  error: string | undefined;
  /** Does nothing while earlier work is under way, so a double click acts once. */
  start(work: () => Promise<unknown>): void;
}

/** Work that the user asks for, and how it went. */
export function useTask(): Task {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const working = useRef(false);
  async function start(work: () => Promise<unknown>): Promise<void> {
    if (working.current) return;
    working.current = true;
    setState({ busy: true });
    const error = await work().then(() => undefined, messageOf);
    working.current = false;
    setState({ busy: false, error });
  }
  return { busy: state.busy, error: state.error, start: (work) => void start(work) };
}

/**
 * Calls `load` when `key` changes, and again after each call of what this gives: one at a time, with a
 * pause between. `load` must not reject, and must drop its answer once `signal` is aborted.
 */
export function useReloading(key: string, load: (signal: AbortSignal) => Promise<void>): () => void {
  const latest = useRef(load);
  latest.current = load;
  const loader = useMemo(() => {
    const controller = new AbortController();
    let wanted = false;
    let busy = false;
    async function request(): Promise<void> {
      wanted = true;
      if (busy) return;
      busy = true;
      while (wanted && !controller.signal.aborted) {
        wanted = false;
        const started = performance.now();
        await latest.current(controller.signal);
        const pause = Math.min(
          LONGEST_PAUSE,
          Math.max(SHORTEST_PAUSE, (performance.now() - started) * PAUSE_FACTOR),
        );
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
      busy = false;
    }
    return { controller, request: () => void request() };
  }, [key]);
  useLayoutEffect(() => {
    loader.request();
    return () => loader.controller.abort();
  }, [loader]);
  return loader.request;
}

/** `value`, once it has stayed the same for `delay` milliseconds. */
export function useSettled<Value>(value: Value, delay: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}
