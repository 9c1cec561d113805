import * as z from 'zod';
import { messageOf } from '../../schema/errors.ts';
import { MB, MINUTE } from '../../schema/units.ts';
import { listOf } from '../../schema/words.ts';
import type { Guard } from '../net/client.ts';
import { download } from '../net/download.ts';
import { statusFault } from '../net/errors.ts';
import { guardFor } from '../net/hosts.ts';
import { mediaTypeOf } from '../net/text.ts';
import { contentOf } from './content.ts';
import { Refusal } from './refusal.ts';
import { defineTool, offsetField, pageOf } from './tool.ts';

const LARGEST_PAGE = 10 * MB;

/** The engine's host rule, with its objections as refusals. */
export function fetchGuard(hosts: string[]): Required<Guard> {
  const guard = guardFor(hosts);
  const refuseAs = (check: () => void): void => {
    try {
      check();
    } catch (error) {
      throw new Refusal(messageOf(error));
    }
  };
  return {
    url: (url) => refuseAs(() => guard.url?.(url)),
    address: (address, url) => refuseAs(() => guard.address?.(address, url)),
  };
}

export function describeHosts(hosts: string[]): string {
  if (hosts.includes('*')) return 'the public web';
  return hosts.length > 0 ? `only ${listOf(hosts, 'and')}` : 'no host';
}

export const fetchPage = defineTool(
  'fetch',
  'Gets a web page, PDF or other document as readable text.',
  { url: z.string(), offset: offsetField },
  async ({ url, offset }, context) => {
    const { services, signal, permissions } = context;
    const guard = fetchGuard(permissions.hosts);
    const { response, bytes } = await download(services, url, {
      guard,
      signal,
      maxBytes: LARGEST_PAGE,
      deadline: MINUTE,
    });
    if (!response.ok) throw statusFault(response, services.clock.now());
    const type = response.headers.get('content-type');
    const content = await contentOf(bytes, url, type);
    if (content.type === 'text' && /^text\/html$|xhtml/.test(mediaTypeOf(type))) {
      const { readableText } = await import('../net/html.ts');
      const { title, text } = readableText(content.text, { linksFrom: response.url });
      content.text = `${title}\n\n${text}`.trim();
    }
    return pageOf(content, offset, context);
  },
);
