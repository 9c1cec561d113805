import type { ModelsApi } from '../../schema/rpc/models.ts';
import type { Services } from '../services.ts';

export function modelsApi(_services: Services, _signal: AbortSignal): ModelsApi {
  return {} as ModelsApi;
}
