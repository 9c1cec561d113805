export const FORM = 'application/x-www-form-urlencoded';

/** `text/html` of `Text/HTML; charset=utf-8`. */
export function mediaTypeOf(contentType: string | null | undefined): string {
  return (contentType ?? '').split(';', 1)[0]!.trim().toLowerCase();
}

export function charsetOf(contentType: string | null | undefined): string | undefined {
  return /;\s*charset\s*=\s*["']?([^\s;"']+)/i.exec(contentType ?? '')?.[1];
}

export function isJsonType(contentType: string | null | undefined): boolean {
  return /[/+]json$/.test(mediaTypeOf(contentType));
}

/** Whether what was decoded as `text` is really a picture, an archive or the like. */
export function isBinaryData(text: string, contentType: string | null | undefined): boolean {
  return /^(image|audio|video)\/(?!svg)|\/pdf$/.test(mediaTypeOf(contentType)) || text.includes('\0');
}

/** By the byte order mark, the header, the document's own declaration, and last of all as UTF-8. */
export async function decodeText(bytes: Buffer, contentType: string | null | undefined): Promise<string> {
  const { decodeBuffer } = await import('encoding-sniffer');
  // JSON declares nothing itself, though its strings may hold HTML that does.
  const label = charsetOf(contentType) ?? (isJsonType(contentType) ? 'utf-8' : undefined);
  return decodeBuffer(bytes, { transportLayerEncodingLabel: label, defaultEncoding: 'utf-8' });
}
