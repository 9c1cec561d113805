import { HOME_SCOPE, splitKey } from '../../schema/identity.ts';
import type { SaveRequest } from '../../schema/rpc/automations.ts';
import { hashOf } from '../disk.ts';
import { State } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import type { Covered } from './covered-files.ts';

/** A change to an automation that exists, or its deletion. The present file runs until it is approved. */
export type Proposal = { change: SaveRequest } | { deletion: true };

export function digestOf(covered: Record<string, string | null>): string {
  return hashOf(JSON.stringify(Object.entries(covered).toSorted(([a], [b]) => (a < b ? -1 : 1))));
}

/** What this user has approved of one automation. Changes belong inside `store.write`. */
export class Approvals {
  private readonly state: State;

  constructor(
    store: Store,
    private readonly key: string,
  ) {
    this.state = new State(store, key, 'approval');
  }

  /** The home's automations are the user's own, unless one arrived through chat, MCP or import. */
  get required(): boolean {
    return splitKey(this.key).scope !== HOME_SCOPE || this.state.getCommon('required') === true;
  }

  get approved(): Covered {
    return this.state.get<Covered>('files') ?? {};
  }

  get proposal(): Proposal | undefined {
    return this.state.getCommon<Proposal>('proposal');
  }

  covers(covered: Covered): boolean {
    return this.state.get('digest') === digestOf(covered);
  }

  /** Forgets any earlier approval under this id. */
  require(): void {
    this.state.clear();
    this.state.set('required', true);
  }

  grant(covered: Covered): void {
    this.state.clear();
    if (!this.required) return;
    this.state.set('digest', digestOf(covered));
    this.state.set('files', covered);
  }

  propose(proposal: Proposal | undefined): void {
    if (proposal) this.state.set('proposal', proposal);
    else this.state.delete('proposal');
  }
}
