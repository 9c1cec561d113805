import type { Json } from '../../../schema/json.ts';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { Services } from '../../services.ts';
import type { SecretRole } from './address.ts';
import type { Delivery } from './delivery.ts';
import type { Reply } from './reply.ts';

export type WebhookSettings = TriggerSettings<'webhook'>;

/** The webhook that a delivery came to. */
export interface Receiver {
  services: Services;
  settings: WebhookSettings;
  /** `/events/TOKEN` */
  path: string;
  /** Throws a `Refusal` if there is none to be had. */
  secret(role?: SecretRole): Promise<string>;
}

export interface WebhookEvent {
  /** The same on a retry of this event, and on no other. */
  id?: string;
  type?: string;
  /** In place of the delivery's own. */
  body?: Json;
  text?: string;
}

/** A provider. Any method turns a request away by throwing a `Refusal`. */
export interface Provider {
  /** Beside POST. */
  takesGet?: boolean;
  /** Answers a handshake that carries no signature. */
  greet?(delivery: Delivery, receiver: Receiver): Reply | undefined | Promise<Reply | undefined>;
  /** Whether the provider sent it. */
  verify(delivery: Delivery, receiver: Receiver): Promise<boolean>;
  /** Answers a signed handshake. */
  confirm?(delivery: Delivery, receiver: Receiver): Reply | undefined | Promise<Reply | undefined>;
  eventsOf(delivery: Delivery): WebhookEvent[];
  /** What it wants to hear of a delivery that was taken, in place of ours. */
  acknowledge?(ours: Reply): Reply;
  /** A test delivery of this JSON, as the provider would sign it. */
  sign?(body: string, receiver: Receiver): Promise<SignedRequest>;
}

export interface SignedRequest {
  headers: Record<string, string>;
  body?: string;
  search?: string;
}
