import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/schema/errors.ts';

export interface Answer<Value> {
  /** The newest answer, which may be to an earlier question. */
  value?: Value;
  error?: string;
}

/** Asks again when `inputs` change and have rested for `delay` ms. Overtaken answers are dropped. */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[], delay = 0): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      ask().then(
        (value) => wanted && setAnswer({ value }),
        (error: unknown) => wanted && setAnswer({ error: messageOf(error) }),
      );
    }, delay);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, inputs);
  return answer;
}
