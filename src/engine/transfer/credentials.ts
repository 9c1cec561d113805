/** Finds credentials that were typed into a definition where `{{secrets.NAME}}` can stand. */
import { isAlias, isMap, isScalar, isSeq, visit, type Node, type Scalar } from 'yaml';
import { LOOKS_LIKE_A_KEY } from '../../schema/checks/values.ts';
import { keyText, rangeOf, YamlSource } from '../../schema/files/reading/source.ts';
import { fold } from '../../schema/nearest.ts';
import { namesIn, render } from '../../schema/template.ts';
import { secretNameFor, type Vault } from './vault.ts';

type Place = 'header' | 'url' | 'body' | 'setting';
/** Takes a credential, and gives what stands in its place. */
type Lift = (purpose: string, value: string) => string;

/** These end names, as `fold` spells them. */
export const SECRET_WORDS =
  'token|secret|passw(?:or)?d|passphrase|authorization|cookie|credentials?|(?:api|access|private|secret|auth)[-_]?key';
const SURELY_SECRET = new RegExp(`(?:${SECRET_WORDS}|sshpass)\\d*$`);
/** As in `PASSWORD_PROD`, unless the name ends in what is only about the secret. */
const QUALIFIED_SECRET = new RegExp(
  `(?:${SECRET_WORDS})[-_](?!(?:.*[-_])?(?:file|path|dir|ur[li]|name|id|arn|type|address)$)`,
  'i',
);
const SECRET_HEADER = /(?:key|auth|authentication|pass|pwd|signature|session(?:id)?|jwt)$/;
/** These also name ordinary things, so the value has to look like a key too. */
const MAYBE_SECRET = new RegExp(`${SECRET_HEADER.source}|(?:sig|pat|code|appid)$`);
const PLAIN_HEADER = /^(?:accept|content|useragent|cache|if|origin|referer|host|idempotency)|version$/;
const SCHEME = /^(?:bearer|basic|token|bot|key|apikey) +/i;
/** Services whose address is itself the permission to post. */
export const SECRET_PATH =
  /(?<=hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot|\.webhook\.office\.com\/webhookb2\/|hc-ping\.com\/)(?:[\w@-]+[/:](?=[\w@-]{8}))*[\w@-]{8,}/g;

const isOpaque = (text: string): boolean =>
  /^[\w+/=.~:-]{20,}$/.test(text) && /\d/.test(text) && /[a-z]/i.test(text);
const isKey = (text: string): boolean =>
  isOpaque(text) && LOOKS_LIKE_A_KEY.test(text) && !/^[\da-f]+$/.test(text);
const isWrittenOut = (text: string): boolean => text.trim() !== '' && namesIn(text).length === 0;

export function isCredential(key: string, value: string, isHeader = false): boolean {
  const name = fold(key);
  if (/^(?:true|false|yes|no|[01])$/i.test(value)) return false;
  if (SURELY_SECRET.test(name) || isKey(value)) return true;
  if (QUALIFIED_SECRET.test(key) && /^(?=.*\d)(?=.*[a-z])[^\s/~]\S{6,}$/i.test(value)) return true;
  if (isHeader)
    return !PLAIN_HEADER.test(name) && (SECRET_HEADER.test(name) || SCHEME.test(value) || isOpaque(value));
  return /(?:^|[-_])(?:pass|pwd)$/i.test(key)
    ? !value.startsWith('/')
    : MAYBE_SECRET.test(name) && /^(?=.*\d)[^\s/~]\S{15,}$/.test(value);
}

/** `a=1&token=x`, in a URL or a form. Values are encoded again when they are filled in. */
function inParameters(text: string, lift: Lift): string {
  return text.replaceAll(/(?<=^|[?&])([\w.-]+)=([^&#\s]+)/g, (whole, name: string, value: string) =>
    isWrittenOut(value) && isCredential(name, value)
      ? `${name}=${lift(name, new URLSearchParams(`v=${value}`).get('v')!)}`
      : whole,
  );
}

function inUrl(url: string, lift: Lift): string {
  return inParameters(url, lift)
    .replace(/(?<=^\s*https?:\/\/)[^/?#]+(?=@)/i, (login) =>
      isWrittenOut(login)
        ? lift('login', login)
        : login.replace(/(?<=:).+/, (password) =>
            isWrittenOut(password) ? lift('password', password) : password,
          ),
    )
    .replace(SECRET_PATH, (path) => lift('url', path));
}

function inValue(key: string, value: string, isHeader: boolean, lift: Lift): string {
  if (/^https?:\/\//i.test(value) && !SURELY_SECRET.test(fold(key))) return inUrl(value, lift);
  if (!isWrittenOut(value)) {
    const isSecret = SURELY_SECRET.test(fold(key));
    return value.replaceAll(/\{\{.*?\}\}|[\w+/.~-]+/g, (word) =>
      isSecret && isOpaque(word) ? lift(key, word) : word,
    );
  }
  const text = render(value, {});
  if (!isCredential(key, text, isHeader) && !/^\w+:\/\/[^/\s]*:[^/\s]+@/.test(text)) return value;
  const scheme = isHeader ? (SCHEME.exec(text)?.[0] ?? '') : '';
  return scheme === text ? value : scheme + lift(key, text.slice(scheme.length));
}

function inBody(body: string, lift: Lift): string {
  if (!/^\s*[[{]\s*["{]/.test(body)) return /\s/.test(body.trim()) ? body : inParameters(body, lift);
  return body.replaceAll(/(?<="([\w-]+)"\s{0,9}:\s{0,9}")[^"\\]+(?=")/g, (value, key: string) =>
    inValue(key, value, false, lift),
  );
}

function placeOf(path: string[]): Place | undefined {
  const keys = path.map(fold);
  const request = keys.findIndex(
    (key, index) => key === 'http' || (keys[index - 1] === 'when' && /^(?:feed|page|stream)$/.test(key)),
  );
  const outside = request < 0 ? keys.slice(0, -1) : keys.slice(0, request);
  if (outside.includes('inputs') || outside.includes('args') || outside.includes('output')) return undefined;
  if (request < 0) return keys.at(-2) === 'env' ? 'setting' : undefined;
  return ({ headers: 'header', url: 'url', body: 'body', json: 'setting' } as Record<string, Place>)[
    keys[request + 1] ?? ''
  ];
}

/** Calls `meet` for each scalar with the keys that lead to it. An alias leads to its anchor's scalars. */
function walk(root: Node | null, meet: (scalar: Scalar, path: string[]) => void): void {
  const anchors = new Map<string, Node>();
  visit(root, { Value: (_key, node) => void (node.anchor && anchors.set(node.anchor, node)) });
  // Each anchor is followed once for each key that it stands under, or aliases of aliases would take for ever.
  const followed = new Set<string>();
  const enter = (node: unknown, path: string[]): void => {
    if (isScalar(node)) meet(node, path);
    else if (isSeq(node)) for (const item of node.items) enter(item, path);
    else if (isMap(node))
      for (const { key, value } of node.items)
        enter(value, keyText(key) === '<<' ? path : [...path, keyText(key)]);
    else if (isAlias(node) && followed.size < followed.add(`${node.source} ${path.slice(-2).join(' ')}`).size)
      enter(anchors.get(node.source), path);
  };
  enter(root, []);
}

export interface Lifted {
  text: string;
  /** By name. */
  secrets: Map<string, string>;
  /** Whether it is valid YAML. If not, nothing was looked at. */
  isRead: boolean;
}

/**
 * Names each credential in a YAML definition instead, and leaves the rest of the text as it is. `more` may
 * change the same settings further.
 */
export function liftCredentials(
  given: string,
  id: string,
  vault: Vault,
  more = (value: string): string => value,
): Lifted {
  const { root, text, fault } = new YamlSource(given);
  const secrets = new Map<string, string>();
  if (fault) return { text, secrets, isRead: false };
  const lift: Lift = (purpose, value) => {
    const name = vault.nameFor(secretNameFor(id, purpose), value);
    secrets.set(name, value);
    return `{{secrets.${name}}}`;
  };
  const changes = new Map<Scalar, string>();
  walk(root, (scalar, path) => {
    const place = placeOf(path);
    if (!place || scalar.value === null || changes.has(scalar)) return;
    const typed = keyText(scalar);
    const value = more(typed);
    const lifted =
      place === 'url'
        ? inUrl(value, lift)
        : place === 'body'
          ? inBody(value, lift)
          : inValue(path.at(-1)!, value, place === 'header', lift);
    if (lifted !== typed) changes.set(scalar, lifted);
  });
  let changed = '';
  let position = 0;
  for (const [scalar, value] of [...changes].toSorted(([a], [b]) => rangeOf(a)[0] - rangeOf(b)[0])) {
    const [from, to] = rangeOf(scalar);
    changed += text.slice(position, from) + JSON.stringify(value);
    position = from + text.slice(from, to).trimEnd().length;
  }
  return { text: changed + text.slice(position), secrets, isRead: true };
}
