/** HTML as the text that a person would read. Its libraries are heavy, so load this with `import()`. */
import { isProbablyReaderable, Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { messageOf } from '../../schema/errors.ts';
import { NetError } from './errors.ts';
import { plainText } from './plain-text.ts';

const UNSEEN = 'script, style, noscript, template, svg, iframe, [hidden]';
const FURNITURE =
  'nav, aside, body > header, body > footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary]';
const TELLING_ATTRIBUTES = ['content', 'value', 'src', 'href'];
/** Finding the article takes far more than linear time, on the thread that also answers webhooks. */
const MOST_ELEMENTS_IN_ARTICLE = 5000;

/** The little that we use of the DOM, whose types the engine does not load. */
export interface HtmlNode {
  outerHTML: string;
  textContent: string | null;
  querySelector(selector: string): HtmlNode | null;
  querySelectorAll(selector: string): HtmlNode[];
  getAttributeNames(): string[];
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  remove(): void;
}

export function parseDocument(html: string): HtmlNode {
  // Browsers read on past these end tags, and ignore the case of an attribute's name. This parser does neither.
  const open = html.replaceAll(/<\/(?:body|html)\s*>/gi, '');
  const whole = /<html[\s>]/i.test(open) ? open : `<html>${open}`;
  const { document } = parseHTML(whole) as unknown as { document: HtmlNode };
  for (const node of document.querySelectorAll('*')) {
    for (const name of node.getAttributeNames())
      if (/^[A-Z]/.test(name)) node.setAttribute(name.toLowerCase(), node.getAttribute(name)!);
  }
  return document;
}

export interface ReadableOptions {
  /** Only the parts that this CSS selector matches. Throws if there are none. */
  selector?: string;
  /** The page's address. With it, each link's target follows its text. */
  linksFrom?: string;
}

export function readableText(
  html: string,
  { selector, linksFrom }: ReadableOptions = {},
): { title: string; text: string } {
  const document = parseDocument(html);
  const title = document.querySelector('title')?.textContent?.trim() ?? '';
  if (linksFrom) resolveLinks(document, linksFrom);
  const links = linksFrom !== undefined;
  if (selector === undefined) return { title, text: plainText(mainPartOf(document), { links }) };
  // Prices and stock are often found only in an attribute, or in a script that holds JSON.
  const textOf = (part: HtmlNode): string =>
    plainText(part.outerHTML, { links }) ||
    TELLING_ATTRIBUTES.map((name) => part.getAttribute(name)).find(Boolean) ||
    (part.textContent ?? '').trim();
  return { title, text: select(document, selector).map(textOf).join('\n') };
}

function select(document: HtmlNode, selector: string): HtmlNode[] {
  let parts: HtmlNode[];
  try {
    parts = document.querySelectorAll(selector);
  } catch (error) {
    throw new NetError(`"${selector}" is not a CSS selector: ${messageOf(error)}`);
  }
  if (parts.length === 0) throw new NetError(`Nothing on the page matches the selector "${selector}"`);
  return parts;
}

function resolveLinks(document: HtmlNode, base: string): void {
  for (const link of document.querySelectorAll('a[href]')) {
    const href = link.getAttribute('href')!;
    if (!href.startsWith('#') && URL.canParse(href, base))
      link.setAttribute('href', new URL(href, base).href);
  }
}

/** Readability keeps prose and drops prices, buttons and lists, so it gets only pages that are one article. */
function mainPartOf(document: HtmlNode): string {
  for (const node of document.querySelectorAll(UNSEEN)) node.remove();
  const isArticle =
    document.querySelector('meta[property="og:type"][content="article"]') !== null &&
    document.querySelectorAll('article').length <= 1 &&
    document.querySelectorAll('*').length <= MOST_ELEMENTS_IN_ARTICLE &&
    isProbablyReaderable(document as never);
  const article = isArticle && new Readability(document as never).parse()?.content;
  if (article) return article;
  for (const node of document.querySelectorAll(`title, ${FURNITURE}`)) node.remove();
  return String(document);
}
