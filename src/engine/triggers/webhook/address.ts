import type { Services } from '../../services.ts';

/** The address for the row. It is asked also when no trigger runs, and is the same ever after. */
export function webhookUrl(_key: string, _services: Services): string | null {
  return null;
}
