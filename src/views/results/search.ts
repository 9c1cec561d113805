import type { AutomationRow } from '../../schema/rpc/automations.ts';
import type { HistoryQuery, RunsApi } from '../../schema/rpc/runs.ts';
import type { Run } from '../../schema/run.ts';

/** Each costs a query, and a search that fits more names than this is still being typed. */
const MOST_NAMES = 20;

/** A record has only its automation's id, but the rows show its name, so a search finds that too. */
export async function searchHistory(
  api: Pick<RunsApi, 'history'>,
  rows: Iterable<Pick<AutomationRow, 'key' | 'id' | 'name'>>,
  query: HistoryQuery,
): Promise<Run[]> {
  const search = query.search?.toLowerCase();
  if (!search || query.automation) return api.history(query);
  const fits = (text: string): boolean => text.toLowerCase().includes(search);
  const byName = [...rows]
    .filter(({ id, name }) => fits(name) && !fits(id))
    .slice(0, MOST_NAMES)
    .map(({ key }) => ({ ...query, automation: key, search: undefined }));
  const found = await Promise.all([query, ...byName].map((each) => api.history(each)));
  const runs = new Map(found.flat().map((run) => [run.number, run]));
  return [...runs.values()].toSorted((a, b) => b.number - a.number).slice(0, query.limit);
}
