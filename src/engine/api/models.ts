import type { ModelsApi } from '../../schema/rpc/models.ts';
import { modelsIn } from '../../schema/uses.ts';
import { KnownModels } from '../models/availability.ts';
import { Chatting } from '../models/chatting.ts';
import { AUTO, wantedModel } from '../models/providers.ts';
import type { Services } from '../services.ts';
import type { ChangedFiles } from '../tools/changed-files.ts';
import { makeMemoryFile } from '../tools/memory-file.ts';

export function modelsApi(services: Services, signal: AbortSignal): ModelsApi {
  const { automations, config, home } = services;
  signal.addEventListener('abort', () => services.shared(Chatting).end(signal));

  async function changesOf(runId: string): Promise<ChangedFiles> {
    return new (await import('../tools/changed-files.ts')).ChangedFiles(services, runId);
  }

  async function modelsUsedBy(ref: string): Promise<string[]> {
    const { plan } = automations.find(ref);
    const { lookUpModel } = await import('../models/choose.ts');
    const ids = (plan ? modelsIn(plan.uses, plan.shelves.shelf) : []).map(async ({ model, used }) => {
      const { ask, agent } = used.action;
      const images = ask?.attach || agent ? 'welcome' : false;
      const found = await lookUpModel(model, { tools: agent !== undefined, images }, services);
      return found?.id ?? wantedModel(model, services);
    });
    return [...new Set(await Promise.all(ids))].filter((id) => id !== AUTO);
  }

  return {
    listModels: () => services.shared(KnownModels).listAll(),
    modelsUsedBy,
    setChatting: async (chatting) => services.shared(Chatting)[chatting ? 'begin' : 'end'](signal),
    changedFiles: async (runId) => (await changesOf(runId)).list(),
    undo: async (runId) => (await changesOf(runId)).undo(),
    memoryFile: async (ref) => makeMemoryFile(home, automations.find(ref).source.key),
    listToolServers: async () => Object.keys(config.current.mcp_servers).map((name) => `${name}/*`),
  };
}
