import type { AuthoringApi } from '../../schema/rpc/authoring.ts';
import type { Services } from '../services.ts';

export function authoringApi(services: Services, signal: AbortSignal): AuthoringApi {
  return {
    describe: async (request) =>
      (await import('../authoring/describe.ts')).describe(services, request, signal),
    suggestFix: async (runId) =>
      (await import('../authoring/suggest-fix.ts')).suggestFix(services, runId, signal),
    applyFix: async (fix) => (await import('../authoring/change.ts')).applyFix(services, fix),
    allowTool: async (ref, tool) =>
      (await import('../authoring/allow-tool.ts')).allowTool(services, ref, tool),
  };
}
