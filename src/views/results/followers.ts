import type { RunsApi } from '../../schema/rpc/runs.ts';
import type { Entry, RunDetail } from '../../schema/run.ts';
import type { ResultsPage } from '../../schema/webview/results.ts';

export type Follower = Pick<ResultsPage, 'followed' | 'entries'>;

interface Following {
  followers: Set<Follower>;
  /** With every entry so far. Undefined until the engine has answered. */
  detail?: RunDetail;
  /** Entries that overtook that answer. */
  early: Entry[];
  started?: Promise<void>;
}

/** The engine follows a run once for a window. This shares that among pages, and renews it for a new engine. */
export class Followers {
  private readonly runs = new Map<string, Following>();
  private leaving: Promise<unknown> = Promise.resolve();

  constructor(private readonly api: Pick<RunsApi, 'follow' | 'unfollow'>) {}

  async add(runId: string, follower: Follower): Promise<void> {
    const following = this.runs.get(runId) ?? { followers: new Set(), early: [] };
    this.runs.set(runId, following);
    following.followers.add(follower);
    if (following.detail) follower.followed(following.detail);
    await (following.started ??= this.start(runId, following));
  }

  /** With no id, from every run. */
  remove(follower: Follower, runId?: string): void {
    for (const [id, { followers }] of this.runs) {
      if (id === (runId ?? id) && followers.delete(follower) && followers.size === 0) this.drop(id);
    }
  }

  drop(runId: string): void {
    if (!this.runs.delete(runId)) return;
    this.leaving = Promise.allSettled([this.leaving, this.api.unfollow(runId)]).then(() => undefined);
  }

  received(runId: string, entries: Entry[]): void {
    const following = this.runs.get(runId);
    if (!following) return;
    for (const entry of entries) (following.detail?.entries ?? following.early).push(entry);
    if (following.detail) for (const follower of following.followers) follower.entries(runId, entries);
  }

  reconnected(): void {
    for (const [runId, following] of this.runs) {
      following.detail = undefined;
      following.started = this.start(runId, following).catch(() => undefined);
    }
  }

  private async start(runId: string, following: Following): Promise<void> {
    // What an earlier following still delivers is in the answer too, and must not count twice.
    await this.leaving;
    if (this.runs.get(runId) !== following) return;
    following.early = [];
    const detail = await this.api.follow(runId);
    following.detail = { ...detail, entries: [...detail.entries, ...following.early] };
    for (const follower of following.followers) follower.followed(following.detail);
  }
}
