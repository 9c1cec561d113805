import { setTimeout as sleep } from 'node:timers/promises';

/** Gives the first truthy value of `look`. A throw counts as not yet, and is shown if the time runs out. */
export async function until(look, timeout = 20_000) {
  const deadline = performance.now() + timeout;
  for (let pause = 2; ; pause = Math.min(pause * 1.5, 100)) {
    let cause;
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline)
      throw new Error(`Never came true: ${look}${cause ? `\n${cause}` : ''}`, { cause });
    await sleep(pause);
  }
}
