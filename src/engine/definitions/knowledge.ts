import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { baseFolderOf, resolvePath } from './definition.ts';
import type { DefinitionFile } from './shelves.ts';

export interface MissingKnowledge {
  scope: string;
  problem: string;
  /** Where the file could turn up. */
  folders: string[];
}

/** A knowledge file lies where its agent's paths start, or beside the agent's file. */
export function placesOfKnowledge(path: string, { scope, file }: { scope: string; file: string }): string[] {
  return [baseFolderOf(scope), dirname(file)].map((folder) => resolvePath(folder, path));
}

/** The first knowledge file that each agent lacks, by the agent's key. */
export function findMissingKnowledge(agents: DefinitionFile<'agent'>[]): Map<string, MissingKnowledge> {
  const missing = new Map<string, MissingKnowledge>();
  for (const { key, scope, id, file, checked } of agents) {
    const placesOf = (path: string): string[] => placesOfKnowledge(path, { scope, file });
    const path = checked.value?.knowledge?.find((one) => !placesOf(one).some(existsSync));
    if (path === undefined) continue;
    const problem = `The knowledge file ${path} of the agent ${id} is missing`;
    missing.set(key, { scope, problem, folders: placesOf(path).map(dirname) });
  }
  return missing;
}
