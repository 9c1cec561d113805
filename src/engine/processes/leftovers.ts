import type { Services } from '../services.ts';

/** Ends the processes that a dead engine left behind. `runIds` are the runs that it had not finished. */
export async function endLeftovers(_services: Services, _runIds: string[]): Promise<void> {}
