import MarkdownIt from 'markdown-it';

/** A page's own headings take the first two levels. */
const HEADING_SHIFT = 2;

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

// Names such as `setup.py` would pass for domains.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
markdown.validateLink = (url) => /^(?:https?:\/\/|mailto:)/i.test(url);

// The tooltip tells where a link really goes, whatever its text says.
rules.link_open = (tokens, index) => linkTo(String(tokens[index]!.attrGet('href')));

// Loading an image would tell its host what the address holds, so it is only linked.
rules.image = (tokens, index) => {
  const image = tokens[index]!;
  return `${linkTo(String(image.attrGet('src')))}${escapeHtml(`Image: ${image.content || 'untitled'}`)}</a>`;
};

rules.heading_open = rules.heading_close = (tokens, index) => {
  const { tag, nesting } = tokens[index]!;
  return `<${nesting < 0 ? '/' : ''}h${Math.min(6, Number(tag[1]) + HEADING_SHIFT)}>`;
};

// The content security policy refuses the `style` attribute that aligns a column.
rules.th_open = rules.td_open = (tokens, index) => {
  const cell = tokens[index]!;
  const side = String(cell.attrGet('style') ?? '').split(':')[1];
  return side ? `<${cell.tag} class="align-${side}">` : `<${cell.tag}>`;
};

function linkTo(url: string): string {
  return url ? `<a href="${escapeHtml(url)}" title="${escapeHtml(url)}">` : '<a>';
}

/** HTML that is safe to insert: no raw HTML, no images, and links only to the web and to mail. */
export function renderMarkdown(text: string): string {
  return markdown.render(text);
}
