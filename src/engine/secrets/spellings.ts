/** The ways in which a secret is spelled once it has been through a URL, a form, a header or JSON. */

/** A stretch long and mixed enough to be a token, as "/api/v2/items" has none. */
const TOKEN = /(?=[\w-]{0,200}\d)[\w-]{16}/;

function inUrls(text: string): string[] {
  const url = new URL('http://host/');
  url.pathname = `/x${text}`;
  url.search = `x${text}`;
  const part = encodeURIComponent(text);
  const strict = part.replaceAll(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  const forms = [
    // Of "a/../b" or "abcd/.." a path keeps too little to be the secret's.
    ...(url.pathname.length > text.length + 1 ? [url.pathname.slice(2)] : []),
    url.search.slice(2),
    encodeURI(text),
    part,
    strict,
    strict.replaceAll('%2F', '/'),
    new URLSearchParams({ x: text }).toString().slice(2),
  ];
  return forms.flatMap((form) => [form, form.replaceAll(/%[\dA-F]{2}/g, (code) => code.toLowerCase())]);
}

function inJson(text: string): string[] {
  const plain = JSON.stringify(text).slice(1, -1);
  const ascii = plain.replaceAll(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return [plain, ascii].flatMap((form) => [form, form.replaceAll('/', '\\/')]);
}

/** A server that names a request, as in "Cannot POST /hooks/…", leaves the host out. */
function ofAddress(text: string): string[] {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return [];
  const { href, pathname, search } = new URL(text);
  return [href, ...[pathname + search, pathname].filter((part) => TOKEN.test(part))];
}

export function spellingsOf(secret: string): string[] {
  // The detour mends half a surrogate pair, on which the encoders throw.
  const bytes = Buffer.from(secret.trim());
  const whole = Buffer.from(secret).toString();
  const bare = bytes.toString();
  return [
    secret,
    secret.trim(),
    ...[whole, bare].flatMap(inUrls),
    // A header is sent in UTF-8, and most servers read it as Latin-1.
    ...[secret, bytes.toString('latin1'), ...ofAddress(bare)].flatMap((text) => [text, ...inJson(text)]),
  ];
}
