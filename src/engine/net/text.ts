/** `text/html` of `Text/HTML; charset=utf-8`. */
export function mediaTypeOf(contentType: string | null | undefined): string {
  return (contentType ?? '').split(';', 1)[0]!.trim().toLowerCase();
}

export function charsetOf(contentType: string | null | undefined): string | undefined {
  return /;\s*charset\s*=\s*["']?([^\s;"']+)/i.exec(contentType ?? '')?.[1];
}

/** By the byte order mark, the header, the document's own declaration, and last of all as UTF-8. */
export async function decodeText(bytes: Buffer, contentType: string | null | undefined): Promise<string> {
  const { decodeBuffer } = await import('encoding-sniffer');
  return decodeBuffer(bytes, {
    transportLayerEncodingLabel: charsetOf(contentType),
    defaultEncoding: 'utf-8',
  });
}
