import type { AuthoringApi } from '../../schema/rpc/authoring.ts';
import type { Services } from '../services.ts';

export function authoringApi(_services: Services, _signal: AbortSignal): AuthoringApi {
  return {} as AuthoringApi;
}
