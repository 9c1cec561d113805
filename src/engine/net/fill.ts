/** Puts values into a request, each encoded for its place, so that text from outside stays text. */
import type { Json } from '../../schema/json.ts';
import { loneName, lookUp, parseTemplate, printValue, render, type Values } from '../../schema/template.ts';
import { NetError } from './errors.ts';
import { FORM, isJsonType, mediaTypeOf } from './text.ts';

const PAST_HOST = /^https?:\/\/[^/?#\\]+[/?#\\]/i;
const DOT_SEGMENT = /^(\.|%2e){1,2}$/i;

/** The detour mends half a surrogate pair, on which encodeURIComponent throws. */
const encodePart = (text: string): string => encodeURIComponent(Buffer.from(text).toString());

/** For text that goes into a header: one line, in UTF-8. */
export const headerValue = (text: string): string =>
  Buffer.from(text.replaceAll(/\p{Cc}+/gu, ' ').trim()).toString('latin1');

function climbsIn(url: string): number {
  const [path] = url.split(/[?#]/, 1);
  return path!.split('/').filter((segment) => DOT_SEGMENT.test(segment)).length;
}

/** `hostFrom` names a value that had a say in the host. A secret is the user's own, so it does not count. */
export function fillUrl(template: string, values: Values): { url: string; hostFrom?: string } {
  let url = '';
  /** The URL with a letter for each value of its path, to tell the dots that the author wrote. */
  let outline = '';
  let hostFrom: string | undefined;
  for (const part of parseTemplate(template.trim())) {
    let text = 'text' in part ? part.text : printValue(lookUp(values, part.name));
    let isEncoded = false;
    if ('name' in part) {
      const isSecret = part.name.startsWith('secrets.');
      isEncoded = PAST_HOST.test(url) && (!isSecret || /[?#]/.test(url));
      if (isSecret || !isEncoded) text = text.trim();
      if (!isSecret && !isEncoded) hostFrom ??= part.name;
    }
    url += isEncoded ? encodePart(text) : text;
    outline += isEncoded ? 'x' : text;
  }
  if (climbsIn(url) > climbsIn(outline))
    throw new NetError('A value in the URL is "." or "..", which would lead to another path');
  return { url, hostFrom };
}

export function fillHeaders(templates: Record<string, string> | undefined, values: Values): Headers {
  const headers = new Headers();
  for (const [name, template] of Object.entries(templates ?? {})) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new NetError(`"${name}" can't be the name of a header`);
    headers.set(name, headerValue(render(template, values)));
  }
  return headers;
}

/** What a `body` with no Content-Type looks like, going by what its author wrote alone. */
export function contentTypeOf(template: string): string {
  const outline = render(template, {}, () => '0');
  if (/^\s*(\[\s*)?\{\s*"/.test(outline)) return 'application/json';
  return /^[\w.[\]-]+=\S*$/.test(outline) ? FORM : 'text/plain; charset=utf-8';
}

export function fillBody(template: string, contentType: string, values: Values): string {
  const whole = loneName(template);
  if (whole === undefined) {
    const type = mediaTypeOf(contentType);
    if (isJsonType(type)) return fillJsonText(template, values);
    if (type === FORM) return render(template, values, (value) => encodePart(printValue(value)));
    if (/[/+](xml|html)$/.test(type)) return render(template, values, escapeMarkup);
  }
  const value = whole === undefined ? undefined : lookUp(values, whole);
  return Array.isArray(value) && isJsonType(contentType) ? JSON.stringify(value) : render(template, values);
}

function escapeMarkup(value: Json | undefined): string {
  return printValue(value).replaceAll(/["&'<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Between quotes a value is part of that string; elsewhere it is a JSON value of its own. */
function fillJsonText(template: string, values: Values): string {
  let inString = false;
  let json = '';
  for (const part of parseTemplate(template)) {
    if ('text' in part) {
      for (const [token] of part.text.matchAll(/\\.|"/g)) if (token === '"') inString = !inString;
      json += part.text;
    } else {
      const value = lookUp(values, part.name);
      json += inString ? JSON.stringify(printValue(value)).slice(1, -1) : JSON.stringify(value ?? null);
    }
  }
  return json;
}
