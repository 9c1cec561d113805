/** What is left of a description once the trigger and the notify rule are taken out. */
import { checkCommand } from '../command-line.ts';
import { isObject, type JsonObject } from '../json.ts';
import { capitalised } from '../words.ts';
import { URL_PATTERN } from './addresses.ts';
import { TAKEN, type Reading } from './reading.ts';

/** A workflow that is installed, under the name by which the new automation would call it. */
export interface InstalledWorkflow {
  reference: string;
  name: string;
}

export interface Task {
  name: string;
  action: JsonObject;
  /** Whether it is the user's own words handed to a model, which a model could draft better. */
  isFreeText: boolean;
}

/** A point or a colon can be part of a command: "./backup.sh", "git add .", "rsync notes nas:". */
const FILLER =
  /^(?:[\s,;:、。，のに]|\.(?!\.?\/)|(?:and|then|please|also|but|und|et)(?=[\s,]|$))+|(?:[\s,;、。，]|:(?!$)|(?<![\s./])\.+(?!\.)|(?<=\s)(?:and|then|please|but))+$/gi;
/** What a time or date that was taken out leaves in front of it. */
const PREPOSITION = /(?<!\S)(?:at|on|am|um|le|el|il|la|na|[aovw]) $/i;
const PROGRAM =
  /^(?:git|npm|npx|pnpm|yarn|node|python3?|pytest|cargo|docker|rsync|brew|dotnet|mvn|gradle|\.{0,2}\/\S+|~\/\S+)(?: |$)/;
const CHANGES_THINGS =
  /\b(?:move|rename|delete|remove|write|save|edit|organi[sz]e|sort|commit|run|install|send|e-?mail|post|back ?up)\b/i;

const keyOfName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^home:|^(?:the|my) | workflow$|workflow /g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

function nameFrom(text: string): string {
  const short = text.replace(new RegExp(URL_PATTERN, 'gi'), (url) => url.split('/')[2]!).replaceAll('`', '');
  return capitalised(
    [
      ...short
        .split(/[,.;] /)[0]!
        .split(' ')
        .slice(0, 7)
        .join(' '),
    ]
      .slice(0, 60)
      .join(''),
  );
}

function readRunnable(pieces: string[], workflows: InstalledWorkflow[]): Task | undefined {
  const target = pieces.join(' ').replace(/^(?:run|start|execute):? /i, '');
  const workflow = workflows.find(({ reference, name }) =>
    [reference, name].map(keyOfName).includes(keyOfName(target)),
  );
  if (workflow)
    return {
      name: capitalised(workflow.name),
      action: { workflow: { name: workflow.reference } },
      isFreeText: false,
    };
  // In "run npm test every hour overnight", the last word is no argument.
  const isPlainCommand =
    pieces.at(-1)!.endsWith(target) &&
    PROGRAM.test(target) &&
    !/,| (?:and|or|but|then|if|when|before|after|until|while|every|for|in|on|at|the|my) /.test(target);
  const line = /^`([^`]+)`$/.exec(target)?.[1] ?? (isPlainCommand ? target : undefined);
  if (line === undefined) return undefined;
  return {
    name: nameFrom(`Run ${line}`),
    action: { [checkCommand(line).length > 0 ? 'shell' : 'command']: line },
    isFreeText: false,
  };
}

function modelAction(reading: Reading, prompt: string): JsonObject {
  const when = isObject(reading.settings.when) ? reading.settings.when : {};
  if (CHANGES_THINGS.test(prompt)) {
    reading.assumed.push('The agent may only read. Allow it the tools that it needs to change things');
    return { agent: { instructions: prompt } };
  }
  if (isObject(when.folder) && when.folder.per_file) return { ask: { prompt, attach: '{{file.path}}' } };
  if (URL_PATTERN.test(prompt) || when.folder) return { agent: { instructions: prompt } };
  return { ask: { prompt: when.schedule || !reading.settings.when ? prompt : `${prompt}\n\n{{text}}` } };
}

export function readTask(reading: Reading, workflows: InstalledWorkflow[]): Task | undefined {
  const pieces = reading
    .pieces()
    .map((piece, index, all) =>
      index < all.length - 1 || reading.rest.endsWith(TAKEN) ? piece.replace(PREPOSITION, '') : piece,
    )
    .map((piece) => piece.replace(FILLER, ''))
    .filter(
      (piece) => /[\p{L}\p{N}]/u.test(piece) && !/^(?:(?:tell|notify|alert) me|let me know)$/i.test(piece),
    );
  const text = pieces.join(' ');
  const runnable = text ? readRunnable(pieces, workflows) : undefined;
  if (runnable) return runnable;
  const { implied } = reading;
  if (!text && !implied) return undefined;
  const [own, impliedTask] = [text, implied?.task].map((part) => part && reading.withAddresses(part));
  const prompt = [own, impliedTask]
    .flatMap((sentence) =>
      sentence ? (URL_PATTERN.exec(sentence)?.index === 0 ? sentence : capitalised(sentence)) : [],
    )
    .join('. ');
  const { when } = reading.settings;
  const looksItUp = implied && (!isObject(when) || when.schedule);
  if (looksItUp && !text && !URL_PATTERN.test(prompt))
    reading.assumed.push('No page was named. Add its address to the task, so that the agent can look');
  return {
    name: nameFrom(own || implied!.name),
    action: looksItUp ? { agent: { instructions: prompt } } : modelAction(reading, prompt),
    isFreeText: text !== '',
  };
}
