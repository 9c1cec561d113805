import { UserError } from '../../schema/errors.ts';
import { resolveName } from '../../schema/identity.ts';
import { stringsIn } from '../../schema/json.ts';
import type { Approval } from '../../schema/rpc/automations.ts';
import { BARE_NAME } from '../../schema/own-hosts.ts';
import { sentenceOf } from '../../schema/sentence.ts';
import { secretsIn } from '../../schema/template.ts';
import { modelsIn } from '../../schema/uses.ts';
import type { ManagedAutomation } from '../managed-automation.ts';
import type { Services } from '../services.ts';
import { serversIn } from '../tools/mcp-settings.ts';
import { digestOf } from './approvals.ts';
import { coveredBy, isInside, type Covered } from './covered-files.ts';
import { baseFolderOf, resolvePath } from './definition.ts';
import { readSoundDraft } from './drafts.ts';
import { deleteAutomation, saveAutomation } from './editing.ts';
import { secretsOf, type Plan } from './plan.ts';

type Reach = Pick<Approval, 'secrets' | 'models' | 'hosts' | 'folders' | 'tools'>;

const distinct = (items: string[]): string[] => [...new Set(items)].toSorted();

/** What a plan would get beyond its own workspace. */
function reachOf(plan: Plan, services: Services): Reach {
  const { automation, uses, shelves } = plan;
  const { spec, scope } = automation;
  const actions = uses.actions.map(({ action }) => action);
  const agentFiles = uses.agents.flatMap((key) => shelves.shelf.agent(key) ?? []);
  const texts = stringsIn([spec, actions, agentFiles]);
  const addressed = texts.flatMap((text) => [
    ...text.matchAll(/https?:\/\/(?:[^\s/@]*@)?([^\s/?#"'<>)]+)/gi),
  ]);
  const instructions = stringsIn(
    [...actions.map(({ agent }) => agent), ...agentFiles].map((agent) => agent?.instructions),
  );
  // An agent may also fetch from a site that its instructions name with no scheme.
  const bare = instructions.flatMap((text) => [...text.matchAll(BARE_NAME)]);
  const paths = stringsIn([
    [spec.when.folder?.path, spec.save?.path],
    actions.map(({ cwd, ask, agent }) => [cwd, ask?.attach, agent?.attach, agent?.folders]),
    agentFiles.map(({ knowledge }) => knowledge),
  ]).map((path) => resolvePath(baseFolderOf(scope), path));
  const grants = uses.actions.flatMap(({ action: { agent }, scope: within }) => [
    ...(agent?.tools ?? []),
    ...((agent?.name && shelves.shelf.agent(resolveName(within, agent.name))?.tools) || []),
    ...(agent?.acp ? [`${stringsIn(agent.acp).join(' ')} (a coding agent, not confined)`] : []),
  ]);
  const servers = serversIn(grants).map((name) => services.config.current.mcp_servers[name]);
  return {
    secrets: distinct([...secretsOf(plan, services).map(({ name }) => name), ...secretsIn(servers)]),
    models: distinct(
      modelsIn(uses, shelves.shelf).map(
        ({ model }) => model ?? services.config.current.default_model ?? 'auto',
      ),
    ),
    hosts: distinct([
      ...[...addressed, ...bare].map(([, host]) => host!),
      ...actions.flatMap(({ hosts }) => hosts ?? []),
    ]),
    folders: distinct(paths.filter((path) => scope === 'home' || !isInside(scope, path))),
    tools: distinct(grants.map((grant) => (typeof grant === 'string' ? grant : `run: ${grant.run}`))),
  };
}

/** Null if nothing waits. */
export async function approvalOf(
  services: Services,
  automation: ManagedAutomation,
): Promise<Approval | null> {
  const { source, approvals } = automation;
  const { proposal } = approvals;
  const describe = (
    plan: Plan | undefined,
    before: Covered,
    after: Record<string, string | null>,
  ): Approval => ({
    key: source.key,
    name: plan?.automation.name ?? automation.plan?.automation.name ?? source.id,
    sentence: plan ? sentenceOf(plan.automation.spec) : 'Delete it, with its history',
    digest: digestOf(after),
    files: Object.entries(after).map(([path, text]) => ({ path, before: before[path] ?? null, after: text })),
    ...(plan ? reachOf(plan, services) : { secrets: [], models: [], hosts: [], folders: [], tools: [] }),
  });
  const inForce = automation.checkApproval() ? automation.covered : approvals.approved;
  if (proposal && 'deletion' in proposal)
    return describe(undefined, { [source.file]: source.text }, { [source.file]: null });
  if (proposal) {
    const { plan, library } = await readSoundDraft(services, proposal.change);
    const written = Object.fromEntries(library.map(({ file, text }) => [file, text]));
    return describe(plan, inForce, { ...coveredBy(plan, proposal.change.text), ...written });
  }
  if (automation.approved) return null;
  if (!automation.plan)
    throw new UserError(`${source.id} can't be approved while it has an error: ${automation.blocker}`);
  return describe(automation.plan, inForce, automation.covered);
}

export async function approve(
  services: Services,
  automation: ManagedAutomation,
  digest: string,
): Promise<void> {
  const { source, approvals } = automation;
  const approval = await approvalOf(services, automation);
  if (!approval) return;
  if (approval.digest !== digest)
    throw new UserError(`${source.id} changed after it was shown. Review it again`, 'conflict');
  const { proposal } = approvals;
  if (proposal && 'deletion' in proposal) return deleteAutomation(services, source);
  if (proposal) return void (await saveAutomation(services, proposal.change));
  await services.store.write(() =>
    approvals.grant(Object.fromEntries(approval.files.map(({ path, after }) => [path, after!]))),
  );
  services.automations.refresh([automation]);
}
