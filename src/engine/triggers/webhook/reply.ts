import type { JsonObject } from '../../../schema/json.ts';

export interface Reply {
  status: number;
  body: string;
  type: string;
  headers?: Record<string, string>;
}

export function jsonReply(status: number, body: JsonObject, headers?: Reply['headers']): Reply {
  return { status, body: JSON.stringify(body), type: 'application/json', headers };
}

export function textReply(body: string): Reply {
  return { status: 200, body, type: 'text/plain; charset=utf-8' };
}

/** Thrown to turn a request away. It is no `Error`, as a flood of them would pay for stack traces. */
export class Refusal {
  constructor(
    readonly status: number,
    readonly message: string,
    readonly headers?: Reply['headers'],
  ) {}

  /** A refusal that asks the sender to try again. */
  static forNow(status: 429 | 503, message: string, seconds = 30): Refusal {
    return new Refusal(status, message, { 'retry-after': String(seconds) });
  }

  get reply(): Reply {
    return jsonReply(this.status, { error: this.message }, this.headers);
  }
}
