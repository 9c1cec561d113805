import { compile, type HtmlToTextOptions } from 'html-to-text';

/** Deeper than pages are, and shallow enough for the stack. */
const DEEPEST = 500;

const optionsFor = (links: boolean): HtmlToTextOptions => ({
  wordwrap: false,
  limits: { maxDepth: DEEPEST, maxInputLength: undefined },
  selectors: [
    { selector: 'a', options: { ignoreHref: !links, hideLinkHrefIfSameAsText: true } },
    { selector: 'img', format: 'skip' },
    { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...['td', 'th', 'button', 'option'].map((selector) => ({
      selector,
      format: 'inlineSurround',
      options: { prefix: ' ', suffix: ' ' },
    })),
    ...['dt', 'dd'].map((selector) => ({
      selector,
      format: 'block',
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
    ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
  ],
});

const withLinks = compile(optionsFor(true));
const withoutLinks = compile(optionsFor(false));

/** All the text of a piece of HTML, a paragraph to a line. Heavy, so load this with `import()`. */
export function plainText(html: string, { links = false } = {}): string {
  return (links ? withLinks : withoutLinks)(html)
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim();
}
