import type { TransferApi } from '../../schema/rpc/transfer.ts';
import type { Services } from '../services.ts';

export function transferApi(_services: Services): TransferApi {
  return {} as TransferApi;
}
