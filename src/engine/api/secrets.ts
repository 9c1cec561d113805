import type { SecretsApi } from '../../schema/rpc/engine.ts';
import { modelsIn } from '../../schema/uses.ts';
import { secretsOf, type Plan } from '../definitions/plan.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';
import { modelNeedsWindow } from '../models/availability.ts';
import type { Services } from '../services.ts';

function whyItNeedsAWindow({ automation, uses, shelves }: Plan, services: Services): string | undefined {
  if (automation.scope !== HOME_SCOPE) return 'it runs while its workspace is open';
  if (automation.spec.when.editor) return 'it starts on an editor event';
  if (uses.actions.some(({ action }) => action.task)) return 'it runs a task';
  if (uses.actions.some(({ action }) => action.editor_command)) return 'it runs an editor command';
  if (modelsIn(uses, shelves.shelf).some(({ model }) => modelNeedsWindow(model, services)))
    return "it uses one of the editor's models";
  return undefined;
}

export function secretsApi(services: Services): SecretsApi {
  const { secrets, automations, config } = services;
  return {
    listSecrets: async () => secrets.list(),
    setSecret: async (name, value) => secrets.set(name, value),
    secretsChanged: async () => secrets.forgetEditorValues(),
    async copySecretsToFile(names) {
      const values = await Promise.all(names.map((name) => secrets.read(name)));
      for (const [index, value] of values.entries())
        if (value !== undefined) secrets.set(names[index]!, value);
      return names.filter((name) => !secrets.isInFile(name));
    },
    async windowNeeds() {
      const plans = automations.all().flatMap(({ plan }) => plan ?? []);
      const named = new Set(plans.flatMap((plan) => secretsOf(plan, services)).map(({ name }) => name));
      const settings = JSON.stringify(config.current);
      // The built-in providers' keys are named in no file.
      const isUsed = (name: string): boolean =>
        named.has(name) || settings.includes(name) || name.endsWith('_API_KEY');
      return {
        automations: plans.flatMap((plan) => {
          const why = whyItNeedsAWindow(plan, services);
          return why ? [{ key: plan.automation.key, name: plan.automation.name, why }] : [];
        }),
        secrets: secrets
          .list()
          .map(({ name }) => name)
          .filter((name) => !secrets.isInFile(name) && isUsed(name)),
      };
    },
  };
}
