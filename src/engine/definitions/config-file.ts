import { join } from 'node:path';
import { DEFAULT_CONFIG } from '../../schema/defaults.ts';
import type { Config } from '../../schema/files/config.ts';
import { summarise, type Problem } from '../../schema/problem.ts';
import type { Services } from '../services.ts';
import { ENGINE, State } from '../store/state.ts';
import type { Sources } from './sources.ts';

/**
 * `config.yaml`. While it is broken, the last sound one stays in force, also after a restart: the
 * defaults would move the webhook port, choose other models and prune history.
 */
export class ConfigFile {
  readonly file: string;
  current: Config = DEFAULT_CONFIG;
  problems: Problem[] = [];
  private hash: string | undefined;

  constructor(private readonly services: Services) {
    this.file = join(services.home, 'config.yaml');
  }

  get problem(): string | undefined {
    return this.problems.length > 0 ? `${this.file} ${summarise(this.problems)}` : undefined;
  }

  async refresh(sources: Sources): Promise<void> {
    const source = await sources.read('config', this.file);
    if (source?.hash === this.hash) return;
    const { store, events } = this.services;
    const state = new State(store, ENGINE, 'config');
    const lastSound = state.get<Config>('last sound');
    this.hash = source?.hash;
    this.problems = source?.checked.problems ?? [];
    this.current = source?.checked.value ?? (source && { ...DEFAULT_CONFIG, ...lastSound }) ?? DEFAULT_CONFIG;
    if (JSON.stringify(lastSound) !== JSON.stringify(this.current))
      store.writeSoon(() => state.set('last sound', this.current));
    events.emit('configChanged');
    events.emit('rowsChanged');
  }
}
