import { readMoment } from '../../schema/calendar-words.ts';
import { UserError } from '../../schema/errors.ts';
import { summarise } from '../../schema/problem.ts';
import type { AutomationRow, AutomationsApi, LibraryRow } from '../../schema/rpc/automations.ts';
import { momentOf, nextSlots } from '../../schema/slots.ts';
import type { Proposal } from '../definitions/approvals.ts';
import type { DefinitionFile } from '../definitions/shelves.ts';
import type { Services } from '../services.ts';
import { rowOf } from './rows.ts';

const MOST_SLOTS = 10_000;

const editing = (): Promise<typeof import('../definitions/editing.ts')> =>
  import('../definitions/editing.ts');
const checking = (): Promise<typeof import('../definitions/check.ts')> => import('../definitions/check.ts');
const approving = (): Promise<typeof import('../definitions/approval-request.ts')> =>
  import('../definitions/approval-request.ts');

function libraryRowOf({
  kind,
  id,
  key,
  scope,
  file,
  checked,
}: DefinitionFile<'workflow' | 'agent'>): LibraryRow {
  const { value, problems } = checked;
  const inputs = value && 'inputs' in value ? value.inputs : undefined;
  return {
    kind,
    id,
    key,
    scope,
    file,
    inputs,
    name: value?.name ?? id,
    description: value?.description ?? null,
    problem: problems ? summarise(problems) : null,
  };
}

/** With no offset, it is on this machine's clock. */
function instantOf(text: string): number {
  const moment = readMoment(text, '00:00');
  if (!moment) throw new UserError(`"${text}" is not a time such as 2027-01-31T08:00:00Z`, 'usage');
  return momentOf(moment, undefined);
}

export function automationsApi(services: Services): AutomationsApi {
  const { automations, catalog, clock, store, events } = services;
  const row = (ref: string): AutomationRow => rowOf(automations.find(ref), services);

  async function setProposal(ref: string, proposal: Proposal | undefined): Promise<AutomationRow> {
    const { approvals, source } = automations.find(ref);
    await store.write(() => approvals.propose(proposal));
    events.emit('rowsChanged', [source.key]);
    return row(source.key);
  }

  return {
    list: async () =>
      catalog.shelves.all('automation').map(({ key }) => rowOf(automations.get(key)!, services)),
    async show(ref) {
      const { source, approvals } = automations.find(ref);
      const { proposal } = approvals;
      return {
        ...row(source.key),
        text: source.text,
        proposed: proposal && 'change' in proposal ? proposal.change.text : undefined,
      };
    },
    library: async () => catalog.shelves.all('workflow', 'agent').map(libraryRowOf),
    async next(ref, { after, count }) {
      const { plan, blocker, since, source } = automations.find(ref);
      if (!plan) throw new UserError(`${source.file} ${blocker}`);
      const from = after === undefined ? clock.now() : instantOf(after);
      if (count > MOST_SLOTS) throw new UserError(`At most ${MOST_SLOTS} times can be listed`, 'usage');
      const schedule = plan.automation.spec.batch ?? plan.automation.spec.when.schedule;
      return schedule
        ? nextSlots(schedule, from, since, count).map((slot) => new Date(slot).toISOString())
        : [];
    },
    check: async (file, text) => (await checking()).checkFile(services, file, text),
    checkAll: async () => (await checking()).checkAll(services),
    checkDraft: async (draft) => (await checking()).checkDraft(services, draft),
    setPaused: async (refs, paused) =>
      automations.setPaused(
        refs.map((ref) => automations.find(ref).source.key),
        paused,
      ),
    delete: async (ref) => (await editing()).deleteAutomation(services, automations.find(ref).source),
    save: async (request) => row(await (await editing()).saveAutomation(services, request)),
    propose: async (request) => row(await (await editing()).proposeAutomation(services, request)),
    proposeDeletion: (ref) => setProposal(ref, { deletion: true }),
    approvalFor: async (ref) => (await approving()).approvalOf(services, automations.find(ref)),
    approve: async (ref, digest) => (await approving()).approve(services, automations.find(ref), digest),
    reject: async (ref) => void (await setProposal(ref, undefined)),
  };
}
