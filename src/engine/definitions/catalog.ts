import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { closest, distance } from 'fastest-levenshtein';
import { messageOf, UserError } from '../../schema/errors.ts';
import { HOME_SCOPE, keyOf, splitKey } from '../../schema/identity.ts';
import type { Presence } from '../../schema/rpc/window.ts';
import { makePrivateFolder } from '../disk.ts';
import type { Services } from '../services.ts';
import { FolderChanges } from './folder-changes.ts';
import { findMissingKnowledge, type MissingKnowledge } from './knowledge.ts';
import { filesIn, placesOf, realPathOf, type DefinitionKind, type FoundFile } from './scope-files.ts';
import { Shelves, type DefinitionFile } from './shelves.ts';
import { Sources } from './sources.ts';

interface Scope {
  files: DefinitionFile[];
  folders: string[];
  changes: FolderChanges;
  problem?: string;
}

/** The definition files of the home, and of each workspace that some client holds. */
export class Catalog {
  shelves = new Shelves([]);
  /** By agent. It is looked for when the definitions are read, so that no row has to ask the disk. */
  missingKnowledge = new Map<string, MissingKnowledge>();
  readonly sources: Sources;
  private readonly scopes = new Map<string, Scope>();
  private readonly holders = new Map<object, Presence>();
  /** Refreshes run one after another, so an older reading never replaces a newer one. */
  private refreshed: Promise<void> = Promise.resolve();

  constructor(private readonly services: Services) {
    this.sources = new Sources(services.home);
    for (const { folder } of placesOf(services.home, HOME_SCOPE)) makePrivateFolder(folder);
  }

  get problems(): string[] {
    return [...this.scopes.values()].flatMap(({ problem }) => problem ?? []);
  }

  get openScopes(): string[] {
    return [...this.scopes.keys()].filter((scope) => this.isOpen(scope));
  }

  has(scope: string): boolean {
    return this.scopes.has(scope);
  }

  /** A window or server has it open, so its triggers run. A CLI command only looks. */
  isOpen(scope: string): boolean {
    return scope === HOME_SCOPE || this.holding(scope).some(({ kind }) => kind !== 'cli');
  }

  /** The editor's verdict counts over that of a CLI command, which has no way to ask. */
  isTrusted(scope: string): boolean {
    const open = this.isOpen(scope);
    return (
      scope === HOME_SCOPE ||
      this.holding(scope).some(({ trusted, kind }) => trusted && !(open && kind === 'cli'))
    );
  }

  /** Sets which folders a client holds, as real paths; none, once it is gone. */
  hold(holder: object, presence: Presence | undefined): Promise<void> {
    const held = this.holders.get(holder)?.folders ?? [];
    if (presence) this.holders.set(holder, presence);
    else this.holders.delete(holder);
    return presence || held.length > 0 ? this.refresh() : this.refreshed;
  }

  /** Reads the files again: of one scope, or of all. */
  refresh(only?: string): Promise<void> {
    return (this.refreshed = this.refreshed.then(() => this.read(only)).catch(this.services.report));
  }

  /** The definition that a user means by a key, or by an id that only one scope has. */
  find<Kind extends DefinitionKind>(kind: Kind, ref: string): DefinitionFile<Kind> {
    const { scope, id } = splitKey(ref);
    const exact =
      ref.includes(':') && this.shelves.file(kind, scope === HOME_SCOPE ? ref : keyOf(realPathOf(scope), id));
    if (exact) return exact;
    const all = this.shelves.all(kind);
    const [match, ...others] = all.filter((file) => file.id === ref);
    if (match && others.length === 0) return match;
    if (match) {
      const keys = [match, ...others].map(({ key }) => key).join(', ');
      throw new UserError(`"${ref}" names more than one ${kind}. Use one of: ${keys}`, 'usage');
    }
    if (kind === 'automation' && this.shelves.all('workflow').some((file) => file.id === ref))
      throw new UserError(
        `There is no automation "${ref}". That is a workflow, whose runs are under "workflows/${ref}"`,
        'usage',
      );
    const nearest =
      all.length > 0
        ? closest(
            id,
            all.map((file) => file.id),
          )
        : undefined;
    const hint =
      nearest && distance(id, nearest) <= Math.max(2, id.length / 3) ? ` Did you mean "${nearest}"?` : '';
    throw new UserError(`There is no ${kind} "${ref}".${hint}`, 'usage');
  }

  async close(): Promise<void> {
    await this.refreshed;
    for (const { changes } of this.scopes.values()) changes.close();
  }

  private holding(scope: string): Presence[] {
    return [...this.holders.values()].filter(({ folders }) => folders.includes(scope));
  }

  private async read(only: string | undefined): Promise<void> {
    const { config, automations, events, signal, owner } = this.services;
    if (signal.aborted) return;
    const wanted = new Set([HOME_SCOPE, ...[...this.holders.values()].flatMap(({ folders }) => folders)]);
    const before = [...this.scopes.values()].flatMap(({ files }) => files);
    for (const [name, { changes }] of this.scopes) {
      if (!wanted.has(name) && this.scopes.delete(name)) changes.close();
    }
    const stale = [...wanted].filter((name) => !only || name === only || !this.scopes.has(name));
    if (stale.includes(HOME_SCOPE)) await config.refresh(this.sources);
    for (const name of stale) await this.readScope(name);

    const files = [...this.scopes.values()].flatMap((scope) => scope.files);
    const differs = (file: DefinitionFile, index: number): boolean =>
      file.hash !== before[index]?.hash || file.file !== before[index].file;
    const changed = files.length !== before.length || files.some(differs);
    if (changed) this.shelves = new Shelves(files);
    this.lookForKnowledge();
    automations.reconcile();
    if (changed) events.emit('definitionsChanged');
    for (const [name, { changes, folders }] of owner === 'brief' ? [] : this.scopes) {
      changes.watch([
        ...folders,
        ...automations.coveredFiles(name).map((file) => dirname(file)),
        ...[...this.missingKnowledge.values()].flatMap((one) => (one.scope === name ? one.folders : [])),
      ]);
    }
    this.sources.saveCache();
  }

  private lookForKnowledge(): void {
    const before = this.missingKnowledge;
    this.missingKnowledge = findMissingKnowledge(
      this.shelves.all('agent').filter(({ scope }) => this.isTrusted(scope)),
    );
    if (!isDeepStrictEqual(before, this.missingKnowledge)) this.services.events.emit('rowsChanged');
  }

  private async readScope(name: string): Promise<void> {
    const { home, owner } = this.services;
    const scope = this.scopes.get(name) ?? {
      files: [],
      folders: [],
      changes: new FolderChanges(() => void this.refresh(name)),
    };
    const places = placesOf(home, name);
    const folders = [...places.map(({ folder }) => folder), ...(name === HOME_SCOPE ? [home] : [])];
    // Watching starts first, so a change made while the files are read is not missed.
    if (owner !== 'brief' && !this.scopes.has(name)) scope.changes.watch(folders);
    this.scopes.set(name, scope);
    try {
      const found = places.flatMap(filesIn);
      scope.files = await this.readFiles(name, found);
      scope.folders = [...folders, ...found.flatMap(({ linkedFolder }) => linkedFolder ?? [])];
      scope.problem = undefined;
    } catch (error) {
      scope.folders = folders;
      scope.problem = `Definitions can't be read: ${messageOf(error)}`;
    }
  }

  private async readFiles(scope: string, found: FoundFile[]): Promise<DefinitionFile[]> {
    const files = new Map<string, DefinitionFile>();
    for (const { kind, reads, id, file } of found) {
      const twin = files.get(`${kind} ${id}`);
      if (twin && reads === 'editorAgent') continue;
      const source = await this.sources.read(reads, file);
      if (!source) continue;
      const definition = { ...source, kind, key: keyOf(scope, id), scope, id, file } as DefinitionFile;
      if (twin) {
        const message = `${basename(twin.file)} has the same id. Rename or remove one of the two`;
        Object.assign(definition, {
          hash: source.hash + twin.hash,
          checked: { problems: [{ message, path: [], line: 1, column: 1 }] },
        });
      }
      files.set(`${kind} ${id}`, definition);
    }
    return [...files.values()];
  }
}
