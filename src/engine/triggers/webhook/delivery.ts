import type { IncomingHttpHeaders } from 'node:http';
import { parse as parseForm, type ParsedUrlQuery } from 'node:querystring';
import { messageOf } from '../../../schema/errors.ts';
import type { Json } from '../../../schema/json.ts';
import { lookUp } from '../../../schema/template.ts';
import { parseOutsideJson, structureIn, TooDeep } from '../../net/json.ts';
import { charsetOf, FORM, isJsonType, mediaTypeOf } from '../../net/text.ts';
import { Refusal } from './reply.ts';

const MOST_FIELDS = 10_000;
const utf8 = new TextDecoder('utf-8', { fatal: true });

const tooManyFields = (): Refusal => new Refusal(413, `The form has more than ${MOST_FIELDS} fields`);

export function formOf(text: string): ParsedUrlQuery {
  if (text.split('&', MOST_FIELDS + 1).length > MOST_FIELDS) throw tooManyFields();
  return parseForm(text, '&', '=', { maxKeys: 0 });
}

/** One request to a webhook. Its body is parsed only when asked for, which is mostly after its signature. */
export class Delivery {
  private decoded: string | undefined;
  private parsed: Json | undefined;

  /** `search` is the query as it was sent, with its `?`. */
  constructor(
    readonly method: string,
    readonly search: string,
    readonly headers: IncomingHttpHeaders,
    readonly bytes: Buffer,
  ) {}

  header(name: string): string | undefined {
    const value = this.headers[name];
    return typeof value === 'string' && value !== '' ? value : undefined;
  }

  get query(): ParsedUrlQuery {
    return this.search ? formOf(this.search.slice(1)) : {};
  }

  get isForm(): boolean {
    return mediaTypeOf(this.headers['content-type']) === FORM;
  }

  get isJson(): boolean {
    return typeof this.body === 'object' && !this.isForm;
  }

  get text(): string {
    return (this.decoded ??= this.decode());
  }

  /** JSON, a form's fields, or text. */
  get body(): Json {
    return (this.parsed ??= this.parse());
  }

  /** A field of the body that holds text or a number. */
  field(name: string): string | undefined {
    const value = lookUp(this.body, name);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  }

  /** Makes the fields of a multipart form its body. Of a file, only the name, type and size are kept. */
  async readParts(): Promise<void> {
    const type = this.header('content-type');
    if (mediaTypeOf(type) !== 'multipart/form-data') return;
    const form = await new Response(this.bytes, { headers: { 'content-type': type! } })
      .formData()
      .catch(() => {
        throw new Refusal(400, 'The body is not a multipart form, as its Content-Type says');
      });
    const parts = [...form];
    if (parts.length > MOST_FIELDS) throw tooManyFields();
    const fields = new Map<string, Json[]>();
    for (const [name, part] of parts) {
      if (!fields.has(name)) fields.set(name, []);
      fields
        .get(name)!
        .push(typeof part === 'string' ? part : { name: part.name, type: part.type, size: part.size });
    }
    this.parsed = Object.fromEntries(
      [...fields].map(([name, all]) => [name, all.length > 1 ? all : all[0]!]),
    );
    this.decoded = JSON.stringify(this.parsed);
  }

  /** The delivery inside a form whose `payload` field holds JSON; any other stays as it is. */
  unwrapped(): Delivery {
    const payload = this.isForm && this.field('payload');
    if (!payload) return this;
    const headers = { ...this.headers, 'content-type': 'application/json' };
    return new Delivery(this.method, this.search, headers, Buffer.from(payload));
  }

  private decode(): string {
    const charset = charsetOf(this.headers['content-type']);
    try {
      return (charset ? new TextDecoder(charset, { fatal: true }) : utf8).decode(this.bytes);
    } catch {
      const advice = 'Send UTF-8, or name its charset in Content-Type';
      throw new Refusal(415, `The body can't be read as ${charset ?? 'UTF-8'} text. ${advice}`);
    }
  }

  private parse(): Json {
    const { text } = this;
    if (text === '') return '';
    // curl calls every body a form, and SNS calls JSON plain text.
    if (!isJsonType(this.headers['content-type']))
      return structureIn(text) ?? (this.isForm ? formOf(text) : text);
    try {
      return parseOutsideJson(text);
    } catch (error) {
      if (error instanceof TooDeep) throw new Refusal(400, error.message);
      throw new Refusal(400, `The body is not JSON, as its Content-Type says: ${messageOf(error)}`);
    }
  }
}
