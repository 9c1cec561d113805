import { DAY } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import type { ActionContext } from '../actions/action.ts';
import { State } from '../store/state.ts';
import type { Refusal } from '../tools/refusal.ts';

interface Told {
  runId: string;
  grant: string;
  at: number;
}

/** Offers to allow a refused tool: once in a run, and not again within a day for the same tool. */
export async function tellOfRefusal(
  { grant }: Refusal,
  { services, automation, run }: ActionContext,
): Promise<void> {
  if (grant === undefined || run.cause === 'test') return;
  const { key, name } = automation;
  const state = new State(services.store, key, 'agents');
  const at = services.clock.now();
  const recent = (state.get<Told[]>('refused') ?? []).filter((told) => at - told.at < DAY);
  const tool = services.secrets.mask.text(grant);
  const shown = shorten(tool, 200);
  if (recent.some((told) => told.runId === run.id || told.grant === shown)) return;
  const text = `Its agent asked for ${shown}, which is not among its tools, and went on without it`;
  await services.store.write(() => {
    state.set('refused', [...recent, { runId: run.id, grant: shown, at }]);
    // Allow must add no more than the notice shows, and a model's own * must not become a pattern.
    const offered = shown === tool && !tool.includes('*') ? tool : undefined;
    services.notices.post({ key, runId: run.id, level: 'warning', title: name, text, tool: offered });
  });
}
