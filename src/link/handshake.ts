/** Both sides prove the token without sending it, so a stranger at a stale address learns nothing. */
import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { build } from '../schema/build.ts';
import { UserError } from '../schema/errors.ts';
import type { OwnerKind } from '../schema/rpc/engine.ts';
import type { Channel } from './channel.ts';

export interface Peer {
  version: string;
  /** What the engine's owner is, or what a client that stands by would be. Absent for a plain client. */
  owner?: OwnerKind;
}

type Greeting = Peer & { nonce: string; proof: string };

const proofOf = (token: string, side: 'engine' | 'client', nonce: string): string =>
  createHmac('sha256', token).update(`${side} ${nonce}`).digest('hex');

function verify(channel: Channel, given: unknown, expected: string): void {
  const bytes = Buffer.from(String(given));
  if (bytes.length === expected.length && timingSafeEqual(bytes, Buffer.from(expected)))
    return channel.trust();
  channel.close();
  throw new UserError('The engine and this client do not share a key');
}

export async function greetEngine(channel: Channel, token: string, self: Partial<Peer> = {}): Promise<Peer> {
  const nonce = randomUUID();
  const opening = await channel.next<Pick<Greeting, 'nonce'>>();
  channel.send({ version: build.version, ...self, nonce, proof: proofOf(token, 'client', opening.nonce) });
  const engine = await channel.next<Greeting>();
  verify(channel, engine.proof, proofOf(token, 'engine', nonce));
  return engine;
}

/** The client proves first, so whoever can merely reach the port gets nothing to guess the key against. */
export async function greetClient(channel: Channel, token: string, owner: OwnerKind): Promise<Peer> {
  const nonce = randomUUID();
  channel.send({ nonce });
  const client = await channel.next<Greeting>();
  verify(channel, client.proof, proofOf(token, 'client', nonce));
  channel.send({ version: build.version, owner, proof: proofOf(token, 'engine', client.nonce) });
  return client;
}
