import { UserError } from '../../schema/errors.ts';
import { HOME_SCOPE, idFromName, keyOf } from '../../schema/identity.ts';
import { summarise, type Problem } from '../../schema/problem.ts';
import type { LibraryFile } from '../../schema/rpc/automations.ts';
import type { Services } from '../services.ts';
import { Plan } from './plan.ts';
import { newFileFor, realPathOf, type DefinitionKind } from './scope-files.ts';
import { definitionOf, type DefinitionFile } from './shelves.ts';

export interface DraftText {
  scope: string;
  id?: string;
  text: string;
  library?: LibraryFile[];
}

/** Text that is not saved, checked as if it were. */
export interface Draft {
  source: DefinitionFile<'automation'>;
  library: DefinitionFile[];
  /** Undefined if there are problems. */
  plan?: Plan;
  problems: Problem[];
}

export function scopeOf({ catalog }: Services, given: string): string {
  const scope = given === HOME_SCOPE ? given : realPathOf(given);
  if (!catalog.has(scope)) throw new UserError(`The workspace ${given} is not open`, 'usage');
  return scope;
}

export async function draftFile<Kind extends DefinitionKind>(
  { catalog, home }: Services,
  kind: Kind,
  scope: string,
  id: string,
  text: string,
): Promise<DefinitionFile<Kind>> {
  const key = keyOf(scope, id);
  const file = catalog.shelves.file(kind, key)?.file ?? newFileFor(home, scope, kind, id);
  return { ...(await catalog.sources.check(kind, text)), kind, key, scope, id, file };
}

function freeId({ catalog }: Services, scope: string, name: string): string {
  const stem = idFromName(name);
  let id = stem;
  for (let number = 2; catalog.shelves.file('automation', keyOf(scope, id)); number++)
    id = `${stem}-${number}`;
  return id;
}

export async function readDraft(services: Services, request: DraftText): Promise<Draft> {
  const scope = scopeOf(services, request.scope);
  const { checked } = await services.catalog.sources.check('automation', request.text);
  const id = request.id ?? freeId(services, scope, checked.value?.name ?? 'automation');
  const source = await draftFile(services, 'automation', scope, id, request.text);
  const library = await Promise.all(
    (request.library ?? []).map((file) => draftFile(services, file.kind, scope, file.id, file.text)),
  );
  const ofLibrary = library.flatMap((file) =>
    file.checked.problems
      ? [
          {
            message: `The ${file.kind} ${file.id}, ${summarise(file.checked.problems)}`,
            path: ['do'],
            line: 1,
            column: 1,
          },
        ]
      : [],
  );
  const problems = [...(source.checked.problems ?? []), ...ofLibrary];
  const automation = problems.length === 0 ? definitionOf(source) : undefined;
  return {
    source,
    library,
    problems,
    plan: automation && new Plan(automation, services.catalog.shelves.with(library)),
  };
}

export async function readSoundDraft(services: Services, request: DraftText): Promise<Required<Draft>> {
  const { plan, ...draft } = await readDraft(services, request);
  if (!plan) throw new UserError(`The automation has an error, ${summarise(draft.problems)}`, 'usage');
  return { ...draft, plan };
}
