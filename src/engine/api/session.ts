import { setMaxListeners } from 'node:events';
import type { ClientApi, EngineApi, SessionApi } from '../../schema/rpc/engine.ts';
import { realPathOf } from '../definitions/scope-files.ts';
import type { Services } from '../services.ts';
import type { Window } from '../windows.ts';
import { authoringApi } from './authoring.ts';
import { automationsApi } from './automations.ts';
import { modelsApi } from './models.ts';
import { statusOf } from './rows.ts';
import { runsApi } from './runs.ts';
import { secretsApi } from './secrets.ts';
import { transferApi } from './transfer.ts';
import { sendUpdates } from './updates.ts';
import { webhooksApi } from './webhooks.ts';

export interface Session {
  api: EngineApi;
  close(): void;
}

/** `signal` is aborted when the client goes, or the engine stops. */
function sessionApi(services: Services, client: ClientApi, signal: AbortSignal): SessionApi {
  const { windows, catalog, events } = services;
  const window = { api: client } as Partial<Window> as Window;
  let held: string | undefined;
  let subscribed = false;
  signal.addEventListener('abort', () => {
    windows.remove(window);
    void catalog.hold(window, undefined);
  });
  return {
    status: async () => statusOf(services),
    async present(presence) {
      signal.throwIfAborted();
      window.presence = { ...presence, folders: presence.folders.map(realPathOf) };
      if (presence.kind === 'window') windows.add(window);
      // A window says when it gains focus too, and that is no reason to read every file.
      const holds = JSON.stringify([window.presence.folders, presence.trusted]);
      if (holds === held && presence.kind === 'window') return;
      held = holds;
      await catalog.hold(window, window.presence);
    },
    async subscribe(subscription = {}) {
      if (!subscribed) sendUpdates(services, client, subscription, signal);
      subscribed = true;
    },
    async editorEvent(event) {
      events.emit('editorEvent', { ...event, folder: event.folder && realPathOf(event.folder) });
    },
    progress: async (callId, text) => windows.progress(callId, text),
  };
}

export function openSession(services: Services, client: ClientApi): Session {
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  const close = (): void => controller.abort();
  services.signal.addEventListener('abort', close, { signal });
  const api = {
    ...sessionApi(services, client, signal),
    ...automationsApi(services),
    ...runsApi(services, client, signal),
    ...secretsApi(services),
    ...webhooksApi(services),
    ...modelsApi(services, signal),
    ...authoringApi(services, signal),
    ...transferApi(services),
  };
  return { api, close };
}
