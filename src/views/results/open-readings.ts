import type { RunsApi } from '../../schema/rpc/runs.ts';

/** One panel's readings, whose text the engine holds. A page that is hidden or closed can't close its own. */
export class OpenReadings {
  private ids = new Set<string>();

  constructor(private readonly api: Pick<RunsApi, 'openReading' | 'closeReading'>) {}

  async open(runId: string): Promise<string> {
    const { ids } = this;
    const id = await this.api.openReading(runId);
    // The page may have gone meanwhile.
    if (ids === this.ids) ids.add(id);
    else await this.close(id);
    return id;
  }

  async close(id: string): Promise<void> {
    this.ids.delete(id);
    await this.api.closeReading(id).catch(() => undefined);
  }

  closeAll(): void {
    for (const id of this.ids) void this.close(id);
    this.ids = new Set();
  }
}
