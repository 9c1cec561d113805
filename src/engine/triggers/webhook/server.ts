import type { IncomingMessage, ServerResponse } from 'node:http';
import { SECOND } from '../../../schema/units.ts';
import type { Services } from '../../services.ts';
import { localBase, publicBase, storedToken, tokenOf } from './address.ts';
import { cameThroughTunnel, isFromWebPage } from './browsers.ts';
import { Delivery } from './delivery.ts';
import type { Endpoint } from './endpoint.ts';
import { Listener } from './listener.ts';
import { jsonReply, Refusal, type Reply } from './reply.ts';

/** A proxy may leave the path of `public_url` in front. */
const TARGET = /\/events\/(\w+)(?:\/runs\/([\w-]+))?\/?(\?.*)?$/;
/** Closing at once would reset the connection, and a sender that is still writing would miss the reply. */
const DRAIN_FOR = 2 * SECOND;

/** The one HTTP server of all webhooks. It listens while there are any. */
export class WebhookServer {
  private readonly endpoints = new Set<Endpoint>();
  private byToken = new Map<string, Endpoint>();
  private listener: Listener | undefined;

  constructor(private readonly services: Services) {
    services.events.on('configChanged', () => this.listener && this.listen());
    // A token whose first write was undone must be made again.
    services.store.on('problemChanged', () => services.store.problem || setImmediate(() => this.reroute()));
  }

  /** Why a delivery to this automation would not arrive, if it would not. */
  obstacleTo(key: string): string | undefined {
    const isServed = [...this.endpoints].some((endpoint) => endpoint.key === key);
    return isServed
      ? this.listener?.problem
      : 'Nothing listens: open the editor, or start "unprompted serve"';
  }

  /** Serves it until `signal` aborts. */
  async add(endpoint: Endpoint, signal: AbortSignal): Promise<void> {
    this.endpoints.add(endpoint);
    this.route(endpoint);
    signal.addEventListener('abort', () => this.remove(endpoint));
    const listener = this.listen();
    await listener.tried;
    endpoint.showServer(listener.problem);
  }

  /** After a token has changed. */
  reroute(): void {
    if (this.services.signal.aborted) return;
    this.byToken = new Map();
    for (const endpoint of this.endpoints) this.route(endpoint);
  }

  async close(): Promise<void> {
    const { listener } = this;
    this.listener = undefined;
    await listener?.close();
  }

  private route(endpoint: Endpoint): void {
    const token = tokenOf(endpoint.key, this.services);
    if (token === undefined) return;
    endpoint.moveTo(token);
    this.byToken.set(token, endpoint);
  }

  private remove(endpoint: Endpoint): void {
    this.endpoints.delete(endpoint);
    if (this.byToken.get(endpoint.token) === endpoint) this.byToken.delete(endpoint.token);
    if (this.endpoints.size > 0) return;
    // An edit stops the trigger and starts another, and the port stays open in between.
    queueMicrotask(async () => {
      await this.services.automations.triggersStarted();
      if (this.endpoints.size === 0) await this.close();
    });
  }

  private listen(): Listener {
    const { config, clock } = this.services;
    const { port } = config.current.webhooks;
    if (this.listener?.port === port) return this.listener;
    void this.close();
    const listener: Listener = new Listener(
      port,
      clock,
      (request, response) => void this.answer(request, response),
      () => this.endpoints.forEach((endpoint) => endpoint.showServer(listener.problem)),
    );
    return (this.listener = listener);
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, token = '', runId, search = ''] = TARGET.exec(request.url!) ?? [];
    let reply: Reply;
    try {
      if (isFromWebPage(request, publicBase(this.services)))
        throw new Refusal(403, 'Requests from web pages are not accepted');
      reply = runId ? this.statusOf(runId, token) : await this.deliver(request, token, search);
      if (!runId) this.byToken.get(token)?.showRefusal(undefined);
    } catch (error) {
      // The cause may name files, so the sender is not told.
      if (!(error instanceof Refusal)) this.services.report(error);
      const refusal = error instanceof Refusal ? error : Refusal.forNow(503, "It can't be stored just now");
      if (!runId) this.byToken.get(token)?.showRefusal(refusal.message);
      reply = refusal.reply;
    }
    response.writeHead(reply.status, {
      'content-type': reply.type,
      'content-length': Buffer.byteLength(reply.body),
      'x-content-type-options': 'nosniff',
      ...reply.headers,
    });
    response.end(reply.body);
    if (!request.complete) setTimeout(() => request.complete || request.socket.destroy(), DRAIN_FOR).unref();
  }

  private async deliver(request: IncomingMessage, token: string, search: string): Promise<Reply> {
    const { provider, bodies } = this.endpointOf(token);
    const { method = '', headers } = request;
    if (method !== 'POST' && !(method === 'GET' && provider.takesGet))
      throw new Refusal(405, 'Deliveries are sent with POST', { allow: 'POST' });
    if ((headers['content-encoding'] ?? 'identity') !== 'identity')
      throw new Refusal(415, 'Send the body without compression');
    const delivery = new Delivery(method, search, headers, await bodies.read(request));
    const outside = publicBase(this.services);
    const base = outside && cameThroughTunnel(request) ? outside : localBase(this.services);
    // The automation may have been edited while the body came.
    return this.endpointOf(token).receive(delivery, base);
  }

  /** The result is left out: whoever has the URL can ask, with no signature. */
  private statusOf(runId: string, token: string): Reply {
    const run = this.services.runs.get(runId);
    if (run?.key !== this.endpointOf(token).key) throw new Refusal(404, 'There is no such run');
    const { status, reason, started_at, finished_at } = run;
    return jsonReply(200, { run_id: runId, status, reason, started_at, finished_at });
  }

  private endpointOf(token: string): Endpoint {
    const endpoint = this.byToken.get(token);
    if (endpoint) return endpoint;
    const served = new Set([...this.endpoints].map(({ key }) => key));
    const isHeldUp = this.services.automations
      .all()
      .some(
        ({ source: { key, text } }) =>
          !served.has(key) && text.includes('webhook') && storedToken(key, this.services) === token,
      );
    // A file that is broken, or waits for approval, will be back, and senders give up on a 404.
    if (isHeldUp) throw Refusal.forNow(503, 'This webhook needs attention');
    throw new Refusal(404, 'There is no webhook at this address');
  }
}
