import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Agent } from '../../schema/files/agent.ts';
import type { Automation } from '../../schema/files/automation.ts';
import type { Workflow } from '../../schema/files/workflow.ts';
import { HOME_SCOPE } from '../../schema/identity.ts';

/** A file that passed its checks. */
export interface Definition<Spec> {
  key: string;
  scope: string;
  id: string;
  name: string;
  file: string;
  spec: Spec;
}
export type AutomationDefinition = Definition<Automation>;

/** Finds what a file in `scope` names. Undefined if it is gone or broken. */
export interface Library {
  workflow(scope: string, name: string): Definition<Workflow> | undefined;
  agent(scope: string, name: string): Definition<Agent> | undefined;
}

/** Where a scope's relative paths start. */
export function baseFolderOf(scope: string): string {
  return scope === HOME_SCOPE ? homedir() : scope;
}

/** A path as a user wrote it, made absolute. */
export function resolvePath(base: string, path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}

export function watchedFolderOf({ scope, spec }: AutomationDefinition): string | undefined {
  return spec.when.folder && resolvePath(baseFolderOf(scope), spec.when.folder.path);
}
