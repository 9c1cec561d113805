/** Triggers other than a schedule: "when a PDF lands in Downloads". */
import type { JsonObject } from '../json.ts';
import { WEBHOOK_PROVIDERS, type WebhookProviderName } from '../kinds.ts';
import { WEBHOOK_SETUP } from '../webhook-setup.ts';
import { capitalised } from '../words.ts';
import { URL_PATTERN } from './addresses.ts';
import { TASK_VERB, VERBATIM, type Reading } from './reading.ts';

const WHEN = '(?:when(?:ever)?|each time|every time|as soon as|after)';
const HIDDEN = `${VERBATIM}+`;
/** The next word belongs to a path if it has a slash, or if only it stands before the comma. */
const PATH_WITH_SPACES = String.raw`(?:[~.]?/|[a-z]:\\)[^\s,;]+(?:(?: [^\s,;]+[/\\][^\s,;]*[^\s,;.:])+| (?!folder|directory)[^\s,;]+(?=,))`;
const USUAL_FOLDERS = '(?:downloads|desktop|documents|pictures|music|videos|movies)';
/** Such as "Google Drive," or "Tax Returns folder". */
const TWO_WORD_NAME = `(?!${USUAL_FOLDERS} )\\p{L}+ (?!folder|directory|${TASK_VERB}\\b)[\\p{L}\\d]+(?=,| folder| directory)`;
const IMAGES = ['*.png', '*.jpg', '*.jpeg', '*.gif', '*.webp'];
const FILE_KINDS: Record<string, string[] | undefined> = {
  file: undefined,
  something: undefined,
  anything: undefined,
  image: IMAGES,
  photo: IMAGES,
  picture: IMAGES,
  screenshot: IMAGES,
  document: ['*.pdf', '*.docx', '*.txt', '*.md'],
  markdown: ['*.md'],
  text: ['*.txt'],
};
const EXTENSION =
  /^(?:\..+|pdf|csv|zip|png|jpe?g|gif|svg|docx?|xlsx?|pptx?|txt|md|json|xml|log|mp[34]|mov|epub)$/;

const FIXED: [string, JsonObject][] = [
  [`${WHEN} (?:I save(?: a file)?|a file is saved)`, { editor: { event: 'file_saved' } }],
  [`${WHEN} (?:I commit|(?:a|each|every) commit(?: is made)?)`, { editor: { event: 'git_commit' } }],
  [
    `${WHEN} (?:I pull|(?:a|each|every) (?:git )?pull(?! request))`,
    { editor: { event: 'git_head_changed' } },
  ],
  [`${WHEN} (?:new )?errors appear`, { editor: { event: 'errors_appeared' } }],
  [`${WHEN} (?:the editor|VS ?Code) (?:starts|opens)|(?:on|at) start-?up`, { app: { events: 'started' } }],
  [`${WHEN} (?:an|any|a) (?:automation|run) fails`, { run_failed: {} }],
];

function folderPath(reading: Reading, written: string): string {
  const name = written.replace(/^["“`]|["”`]$/g, '');
  const usual = new RegExp(`^${USUAL_FOLDERS}(?=/|$)`, 'i').exec(name)?.[0];
  if (usual) return `~/${capitalised(usual.toLowerCase())}${name.slice(usual.length)}`;
  if (/^(?:folder|workspace|project|repo|repository)$/i.test(name)) return '.';
  if (!/^(?:[~./\\]|[a-z]:)/i.test(name))
    reading.assumed.push(`"${name}" is a folder in the workspace, or else in your home directory`);
  return name;
}

function includeFor(reading: Reading, written: string): string[] | undefined {
  const kind = written.toLowerCase().replace(/(?<!\..*)s$/, '');
  if (EXTENSION.test(kind)) return [`*.${kind.replace(/^\./, '')}`];
  const known = Object.hasOwn(FILE_KINDS, kind);
  if (!known) reading.notUnderstood.push(`${written} (any file will start it)`);
  else if (FILE_KINDS[kind]) reading.assumed.push(`"${written}" means ${FILE_KINDS[kind].join(', ')}`);
  return known ? FILE_KINDS[kind] : undefined;
}

function readFolder(reading: Reading): JsonObject | undefined {
  const arrives =
    '(?:lands?|arrives?|appears?|shows? up|(?:is|are|gets?) (?:added|saved|dropped|downloaded|put|created|copied|moved))';
  const verb = `(?:(?<added>${arrives})|(?<removed>(?:is|are) (?:removed|deleted))|changes?|(?:is|are) (?:changed|edited))`;
  const files = `${WHEN} (?:an? |any )?(?:new )?(?<kind>\\.?\\w+)(?: files?)?`;
  const place = `(?:in|into|to|on|from|under) (?:my |the |this )?(?<place>${HIDDEN}|${PATH_WITH_SPACES}|${TWO_WORD_NAME}|[^\\s,;]*[^\\s,;.:])(?: folder| directory)?`;
  const span = reading.take(`${files} ${verb} ${place}`) ?? reading.take(`${files} ${place} ${verb}`);
  if (!span) return undefined;
  const { kind, place: folder, added, removed } = span.groups;
  return {
    path: folderPath(reading, folder!),
    include: includeFor(reading, kind!),
    events: added ? ['added'] : removed ? ['removed'] : undefined,
    per_file: added ? true : undefined,
  };
}

function readAddress(reading: Reading, source: string): JsonObject | undefined {
  const span = reading.find(source);
  const url = span && URL_PATTERN.exec(reading.withAddresses(span.text))?.[0];
  return url ? reading.take(span) && { url } : undefined;
}

export function readEvent(reading: Reading): JsonObject | undefined {
  const fixed = FIXED.find(([source]) => reading.take(source));
  if (fixed) return fixed[1];
  const folder = readFolder(reading);
  if (folder) return { folder };
  const news = 'new (?:item|post|entry|article|release|episode)';
  const feed = readAddress(
    reading,
    `${WHEN} (?:(?:the feed (?:at )?)?${HIDDEN} (?:has|gets|publishes) a ${news}|(?:there is )?a ${news} (?:appears )?(?:in|on|at) ${HIDDEN})`,
  );
  if (feed) return { feed };
  const site = `(?:the page (?:at )?)?${HIDDEN}`;
  const page = readAddress(
    reading,
    `${WHEN} ${site} changes|^(?:watch|monitor) ${site}(?: for changes)?(?=\\.?$)`,
  );
  if (page) return { page };
  const hook = reading.take(
    `${WHEN} an? (?:(?<provider>${WEBHOOK_PROVIDERS.join('|')}) )?webhook (?:arrives|comes in|is received)`,
  );
  if (!hook) return undefined;
  const provider = hook.groups.provider?.toLowerCase();
  const isTheirs = provider && WEBHOOK_SETUP[provider as WebhookProviderName].secret === 'theirs';
  return { webhook: { provider, secret: isTheirs ? `${provider.toUpperCase()}_WEBHOOK` : undefined } };
}
