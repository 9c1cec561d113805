import { join } from 'node:path';
import { messageOf, UserError } from '../../schema/errors.ts';
import { SECRET_NAME } from '../../schema/identity.ts';
import type { RunHandle } from '../actions/action.ts';
import { readIfPresent, writeDurably } from '../disk.ts';
import { RunError } from '../run-error.ts';
import type { Services } from '../services.ts';
import { ENGINE, State } from '../store/state.ts';
import { WINDOW_PATIENCE } from '../windows.ts';
import { Mask } from './mask.ts';

const VARIABLE_PREFIX = 'UNPROMPTED_SECRET_';

export type SecretSource = 'environment' | 'editor' | 'file';

export function missingSecret(name: string): string {
  return `The secret ${name} is not set. Set it with Manage Secrets, or "unprompted secret set ${name}"`;
}

/** Secrets come from the environment, then the editor's storage, then an owner-only file. */
export class Secrets {
  readonly mask = new Mask();
  /** Why the file can't be read. It is then never written. */
  problem: string | undefined;
  private readonly file: string;
  private readonly state: State;
  private readonly inEnvironment = new Map<string, string>();
  private inFile = new Map<string, string>();
  /** Remembered, so that a secret that is out of reach can be told from one that is not set. */
  private namesInEditor: string[];
  private readonly readFromEditor = new Map<string, string>();

  constructor(private readonly services: Services) {
    this.file = join(services.home, 'secrets.json');
    this.state = new State(services.store, ENGINE, 'secrets');
    this.namesInEditor = this.state.get<string[]>('editor') ?? [];
    for (const [variable, value] of Object.entries(services.env)) {
      if (variable.startsWith(VARIABLE_PREFIX) && value)
        this.inEnvironment.set(variable.slice(VARIABLE_PREFIX.length), value);
    }
    try {
      this.inFile = new Map(
        Object.entries(JSON.parse(readIfPresent(this.file)?.toString() ?? '{}') as Record<string, string>),
      );
    } catch (error) {
      // A JSON error quotes the text around it, which may be a secret.
      this.problem = `${this.file} can't be read: ${error instanceof SyntaxError ? 'it is not JSON' : messageOf(error)}`;
    }
    for (const value of [...this.inEnvironment.values(), ...this.inFile.values()]) this.mask.add(value);
    services.events.on('windowsChanged', () => this.noteEditorNames());
  }

  list(): { name: string; source: SecretSource }[] {
    const names = new Set([...this.inEnvironment.keys(), ...this.namesInEditor, ...this.inFile.keys()]);
    return [...names].toSorted().map((name) => ({ name, source: this.sourceOf(name)! }));
  }

  sourceOf(name: string): SecretSource | undefined {
    if (this.fromEnvironment(name) !== undefined) return 'environment';
    if (this.namesInEditor.includes(name)) return 'editor';
    return this.inFile.has(name) ? 'file' : undefined;
  }

  isInFile(name: string): boolean {
    return this.inFile.has(name);
  }

  needsWindow(name: string): boolean {
    return this.sourceOf(name) === 'editor' && !this.inFile.has(name);
  }

  /** The name to read: the agent's own secret if it has one, else the shared one. */
  nameFor(name: string, runAs: string | undefined): string {
    const own = runAs && `${runAs.replace(/^home:/, '')}/${name}`;
    return own && this.sourceOf(own) ? own : name;
  }

  /** Undefined if it is not set, or if only the editor has it and no window answers. */
  async read(name: string): Promise<string | undefined> {
    return this.fromEnvironment(name) ?? (await this.fromEditor(name)) ?? this.inFile.get(name);
  }

  /** For a run, which waits for a window if it must. */
  async require(name: string, run: Pick<RunHandle, 'waitFor'>, signal: AbortSignal): Promise<string> {
    const find = (): Promise<string | undefined> => {
      if (!this.sourceOf(name)) throw new RunError('missing_secret', missingSecret(name));
      return this.read(name);
    };
    const detail = `Needs an editor window for the secret ${name}`;
    return run.waitFor({ reason: 'no_window', detail, patience: WINDOW_PATIENCE, find }, signal);
  }

  /** Writes the owner-only file; null removes. */
  set(name: string, value: string | null): void {
    this.setAll(new Map([[name, value]]));
  }

  setAll(values: ReadonlyMap<string, string | null>): void {
    const next = new Map(this.inFile);
    for (const [name, value] of values) {
      if (!SECRET_NAME.test(name))
        throw new UserError(`"${name}" can't name a secret: use letters, digits, _ and -`, 'usage');
      if (value === '') throw new UserError(`The value of ${name} is empty`, 'usage');
      if (value === null) next.delete(name);
      else next.set(name, value);
    }
    if (this.problem) throw new UserError(this.problem);
    writeDurably(this.file, JSON.stringify(Object.fromEntries(next), null, 2));
    this.inFile = next;
    for (const value of values.values()) if (value !== null) this.mask.add(value);
    this.services.events.emit('rowsChanged');
  }

  forgetEditorValues(): void {
    this.readFromEditor.clear();
  }

  /** `AGENT/NAME` is `AGENT__NAME` there, and a name also matches in capitals. */
  private fromEnvironment(name: string): string | undefined {
    const variable = name.replace('/', '__').replaceAll(/\W/g, '_');
    return this.inEnvironment.get(variable) ?? this.inEnvironment.get(variable.toUpperCase());
  }

  private async fromEditor(name: string): Promise<string | undefined> {
    if (!this.namesInEditor.includes(name)) return undefined;
    if (this.readFromEditor.has(name)) return this.readFromEditor.get(name);
    const { windows } = this.services;
    const window = await windows.find(({ secrets }) => secrets?.includes(name) ?? false);
    const value = window && (await windows.promptly(window.api.readSecret(name)).catch(() => null));
    if (!value) return undefined;
    this.mask.add(value);
    this.readFromEditor.set(name, value);
    return value;
  }

  private noteEditorNames(): void {
    const lists = this.services.windows.all.flatMap(({ presence }) =>
      presence.secrets ? [presence.secrets] : [],
    );
    const names = [...new Set(lists.flat())].toSorted();
    if (lists.length === 0 || names.join() === this.namesInEditor.join()) return;
    this.namesInEditor = names;
    this.services.store.writeSoon(() => this.state.set('editor', names));
    this.services.events.emit('rowsChanged');
  }
}
