import type { ActionContext } from '../actions/action.ts';

const MOST_AT_ONCE = 5;

/** How many tasks each agent has in hand. */
class Tasks {
  readonly counts = new Map<string, number>();
}

/** Does `work` once the agent has room for another task. */
export async function asTask<Result>(
  agentKey: string,
  { services, run, signal }: ActionContext,
  work: () => Promise<Result>,
): Promise<Result> {
  const { counts } = services.shared(Tasks);
  let taken = false;
  const find = (): true | undefined => {
    const count = counts.get(agentKey) ?? 0;
    if (count >= MOST_AT_ONCE) return undefined;
    counts.set(agentKey, count + 1);
    return (taken = true);
  };
  try {
    await run.waitFor(
      { reason: 'agent_busy', detail: `Its agent is busy with ${MOST_AT_ONCE} other tasks`, find },
      signal,
    );
    return await work();
  } finally {
    if (taken) counts.set(agentKey, counts.get(agentKey)! - 1);
  }
}
