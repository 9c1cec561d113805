import { readFile, stat } from 'node:fs/promises';
import { codeOf, messageOf } from '../../schema/errors.ts';
import type { ContentPart } from '../../schema/model.ts';
import { formatSize, MB } from '../../schema/units.ts';
import { decodeText } from '../net/text.ts';
import { holdsPrivateKey } from './credentials.ts';
import { Refusal } from './refusal.ts';

const LARGEST_FILE = 50 * MB;
/** More than any provider takes. */
const LARGEST_IMAGE = 20 * MB;
const MOST_PAGES = 1000;

/** By their first bytes, because providers refuse an image whose stated type is wrong. */
const SIGNATURES: [mediaType: string, start: RegExp][] = [
  ['image/png', /^89504e47/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
  ['application/pdf', /^255044462d/],
];

/** Refuses a pipe or a device, which could keep the reader waiting for ever. */
export async function readBytes(path: string, largest = LARGEST_FILE): Promise<Buffer> {
  const stats = await stat(path).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new Error(`${path} does not exist`) : error;
  });
  if (!stats.isFile()) throw new Error(`${path} is ${stats.isDirectory() ? 'a folder' : 'not a file'}`);
  if (stats.size > largest)
    throw new Error(`${path} is ${formatSize(stats.size)}; the most is ${formatSize(largest)}`);
  return readFile(path);
}

async function textOfPdf(bytes: Buffer, name: string): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: unknown) => {
    throw new Error(`${name} is a PDF that can't be read: ${messageOf(error)}`);
  });
  try {
    if (document.numPages > MOST_PAGES)
      throw new Error(`${name} has ${document.numPages} pages; the most is ${MOST_PAGES}`);
    const text = (await extractText(document)).text.join('\n\n').trim();
    if (!text) throw new Error(`${name} is a PDF with no text in it, such as a scan`);
    return text;
  } finally {
    await document.loadingTask.destroy();
  }
}

/** Text, a PDF's text, or an image. `name` is for errors. */
export async function contentOf(
  bytes: Buffer,
  name: string,
  contentType?: string | null,
): Promise<ContentPart> {
  const start = bytes.toString('hex', 0, 12);
  const mediaType = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (mediaType === 'application/pdf') return { type: 'text', text: await textOfPdf(bytes, name) };
  if (mediaType) {
    if (bytes.length > LARGEST_IMAGE)
      throw new Error(`${name} is an image over ${formatSize(LARGEST_IMAGE)}`);
    return { type: 'image', mediaType, base64: bytes.toString('base64') };
  }
  const text = await decodeText(bytes, contentType);
  if (text.includes('\0')) throw new Error(`${name} is not text, a PDF, or a PNG, JPEG, GIF or WebP image`);
  return { type: 'text', text };
}

export async function readContent(path: string): Promise<ContentPart> {
  const content = await contentOf(await readBytes(path), path);
  if (content.type === 'text' && holdsPrivateKey(content.text))
    throw new Refusal(`${path} holds a private key, which no model may reach`);
  return content;
}
