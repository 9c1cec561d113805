import type { Automation } from '../files/automation.ts';
import type { Finding } from '../problem.ts';
import { usesOf, type Shelf } from '../uses.ts';

/** What is wrong between an automation and the workflows and agents it names. Loads neither zod nor yaml. */
export function checkLinks(automation: Automation, scope: string, shelf: Shelf): Finding[] {
  const { workflows } = usesOf(automation, scope, shelf);
  return workflows
    .filter((key) => !shelf.workflow(key))
    .map((key) => ({ message: `No workflow ${key}`, path: ['do'] }));
}
