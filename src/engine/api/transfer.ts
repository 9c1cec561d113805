import type { TransferApi } from '../../schema/rpc/transfer.ts';
import type { Services } from '../services.ts';

export function transferApi(services: Services): TransferApi {
  return {
    export: async (refs) => (await import('../transfer/export.ts')).exportFile(services, refs),
    import: async (request) => (await import('../transfer/import.ts')).importFile(services, request),
  };
}
