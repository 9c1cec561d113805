import { createBirpc } from 'birpc';
import { messageOf, UserError, type UserErrorCode } from '../errors.ts';

/** Carries JSON messages both ways: a socket, or a webview's `postMessage`. */
export interface Wire {
  closed: Promise<void>;
  send(message: unknown): void;
  receive(receiver: (message: unknown) => void): void;
}

export const offline = (message = 'The engine went away'): UserError => new UserError(message, 'offline');

/** birpc's message: a call with arguments `a`, or a reply that may hold an error `e`. */
interface Message {
  a?: unknown[];
  e?: unknown;
  /** Which arguments were undefined, since JSON would turn them into null. */
  undefinedAt?: number[];
}

function toWire(message: Message): Message {
  if (message.e)
    return { ...message, e: { message: messageOf(message.e), code: (message.e as { code?: unknown }).code } };
  const undefinedAt = message.a?.flatMap((value, index) => (value === undefined ? [index] : []));
  return undefinedAt?.length ? { ...message, undefinedAt } : message;
}

function fromWire(message: Message): Message {
  for (const index of message.undefinedAt ?? []) message.a![index] = undefined;
  const error = message.e as { message: string; code?: UserErrorCode } | undefined;
  return error ? { ...message, e: new UserError(error.message, error.code) } : message;
}

/**
 * Calls in both directions. Errors arrive as `UserError`s that keep their message and `code`, and
 * calls that are open when the channel closes fail as `offline`.
 */
export function rpcOver<Remote extends object>(
  channel: Wire,
  local: object,
  oneWay: (keyof Remote)[] = [],
): Remote {
  let open = true;
  const rpc = createBirpc<Remote, object>(local, {
    post: (message: Message & { i?: string; m?: string }) => {
      if (!open && message.i && message.m) throw offline();
      channel.send(message);
    },
    on: (receiver) => channel.receive(receiver),
    serialize: toWire,
    deserialize: fromWire,
    eventNames: oneWay,
    timeout: -1,
  });
  void channel.closed.then(() => {
    open = false;
    rpc.$rejectPendingCalls(({ reject }) => reject(offline()));
  });
  return rpc as Remote;
}
