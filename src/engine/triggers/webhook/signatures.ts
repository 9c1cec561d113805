import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { SECOND } from '../../../schema/units.ts';
import type { Receiver } from './provider.ts';
import { Refusal } from './reply.ts';

const TOLERANCE_SECONDS = 300;

export function hmac(
  key: string | Buffer,
  parts: (string | Buffer)[],
  encoding: 'hex' | 'base64',
  algorithm = 'sha256',
): string {
  const mac = createHmac(algorithm, key);
  for (const part of parts) mac.update(part);
  return mac.digest(encoding);
}

export const sha256 = (content: string | Buffer): string =>
  createHash('sha256').update(content).digest('hex');

/** Takes as long however much of `given` is right. */
export function isSame(given: unknown, expected: string): boolean {
  if (typeof given !== 'string') return false;
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

export function secondsNow({ services }: Receiver): string {
  return String(Math.floor(services.clock.now() / SECOND));
}

/** For a signature that is right, so that a recorded delivery can't be played again later. */
export function requireFresh(seconds: string | undefined, receiver: Receiver): true {
  if (Math.abs(Number(seconds) - Number(secondsNow(receiver))) <= TOLERANCE_SECONDS) return true;
  throw new Refusal(401, "The signature's time is more than 5 minutes from this computer's clock");
}
