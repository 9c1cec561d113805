/** Web addresses in a description, with or without their scheme. */
import { BARE_NAME } from '../own-hosts.ts';

const PATH = String.raw`[^\s<>"\x60]*[^\s<>"\x60.,;:!?)]`;
export const URL_PATTERN = new RegExp(`https?://${PATH}`, 'i');

const LOCAL = String.raw`(?:localhost|\d{1,3}(?:\.\d{1,3}){3})`;
/** Any other ending counts if a path follows, unless it is that of a file, as in "Node.js/Deno". */
const BEFORE_PATH = String.raw`(?:[a-z\d-]+\.)+(?!(?:[jt]sx?|sh|py|md|txt|json|pdf|app)/)[a-z]{2,}(?=/)`;
export const BARE_ADDRESS = String.raw`(?<![\w@./\\~-])(?:${BARE_NAME.source}|${BEFORE_PATH}|${LOCAL}(?=:\d|/))(?::\d+)?(?:[/?]${PATH}|/)?`;

export const withScheme = (bare: string): string =>
  `${new RegExp(`^${LOCAL}[:/]`, 'i').test(bare) ? 'http' : 'https'}://${bare}`;
