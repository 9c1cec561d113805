import type { Json } from '../../schema/json.ts';
import type { ValueType } from '../../schema/kinds.ts';
import type { ContentPart } from '../../schema/model.ts';
import { isOutsideText } from '../../schema/outside-text.ts';
import type { PreviewPart } from '../../schema/rpc/runs.ts';
import { lookUp, namesIn, printValue, render, type Values } from '../../schema/template.ts';
import { wallClock, zoneOf } from '../../schema/zoned-time.ts';
import type { ActionContext, PreviewContext } from '../actions/action.ts';
import { RunError } from '../run-error.ts';
import { describeForm, type AnswerForm } from './answer.ts';
import { attachedPaths, readAttachments } from './attachments.ts';
import { asData, OUTSIDE_RULE } from './outside.ts';
import { wantedModel } from './providers.ts';

const MOST_PATHS = 20;
const FOLDER_LISTS = { 'folder.changed_paths': 'Added or changed', 'folder.removed_paths': 'Removed' };

/** What `ask` and `agent` have in common. */
export interface Brief {
  /** A template. */
  prompt: string;
  model?: string;
  attach?: string[];
  returns?: Record<string, ValueType>;
  /** Further paragraphs for the system message. */
  background?: string[];
}

export interface Opening {
  system: string;
  /** The request, then what is attached. */
  content: ContentPart[];
  form: AnswerForm;
}

function printForModel(value: Json | undefined, name: string): string {
  if (name.startsWith('secrets.'))
    throw new RunError('invalid_definition', `A prompt can't hold {{${name}}}`);
  if (name in FOLDER_LISTS && Array.isArray(value) && value.length > MOST_PATHS)
    return `${printForModel(value.slice(0, MOST_PATHS), name)}\nand ${value.length - MOST_PATHS} more`;
  const text = printValue(value);
  const isWords = typeof value === 'string' || typeof value === 'object';
  return text && isWords && isOutsideText(name) ? asData(name, text) : text;
}

/** Fills in a template, with outside text marked as data. */
export function renderPrompt(template: string, values: Values): string {
  return render(template, values, printForModel);
}

function describeFolderEvent(template: string, values: Values): string {
  const folder = lookUp(values, 'folder.path');
  if (folder === undefined) return '';
  const named = namesIn(template);
  const lists = Object.entries(FOLDER_LISTS).flatMap(([name, label]) => {
    const paths = named.includes(name) ? '' : printForModel(lookUp(values, name), name);
    return paths ? `${label}:\n${paths}` : [];
  });
  return [
    `This run is for the folder ${printValue(folder)}.`,
    ...lists,
    'Earlier runs may have handled some of what is there. Do not redo work that is finished.',
  ].join('\n');
}

export const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n');

function systemText(
  { background = [] }: Brief,
  form: AnswerForm,
  { services, automation }: PreviewContext,
): string {
  const zone = zoneOf(automation.spec);
  const { date, time } = wallClock(services.clock.now(), zone);
  return paragraphs(
    `You are doing one run of an unattended automation. Nobody can answer questions, so do the work and give the result. It is ${date} ${time}${zone ? ` in ${zone}` : ''}.`,
    OUTSIDE_RULE,
    ...background,
    describeForm(form),
  );
}

/** An automation's own prompt is told what happened, even if it names no value. A step gets only what it names. */
function describeEvent(template: string, { values, automation: { spec } }: PreviewContext): string {
  if (!spec.do?.ask && !spec.do?.agent) return '';
  if (!spec.batch && spec.when.folder) return describeFolderEvent(template, values);
  if (!spec.batch && (spec.when.schedule ?? spec.when.app)) return '';
  const namesEvent = namesIn(template).some((name) => isOutsideText(name) && !name.startsWith('previous.'));
  return namesEvent || !values.text ? '' : `What started this run: ${printForModel(values.text, 'text')}`;
}

function requestText({ prompt }: Brief, context: PreviewContext): string {
  const note = lookUp(context.values, 'follow_up.note');
  return paragraphs(
    renderPrompt(prompt, context.values),
    describeEvent(prompt, context),
    note === undefined ? '' : `You asked for this later run yourself. ${printForModel(note, 'your note')}`,
  );
}

/** What a run first sends. A reply takes the prompt's place, and is answered in words. */
export async function openingOf(brief: Brief, context: ActionContext): Promise<Opening> {
  const { reply } = context.run;
  const form: AnswerForm =
    reply === undefined ? { returns: brief.returns, questions: context.questions } : { questions: [] };
  const text = reply ?? requestText(brief, context);
  const attached = await readAttachments(brief.attach, context).catch((error: unknown) => {
    // The run that is replied to may have moved its files.
    if (reply === undefined) throw error;
    return [];
  });
  return { system: systemText(brief, form, context), content: [{ type: 'text', text }, ...attached], form };
}

export function previewOf(brief: Brief, context: PreviewContext): PreviewPart[] {
  const form = { returns: brief.returns, questions: context.questions };
  const attached = attachedPaths(brief.attach, context).map(({ path }) => path);
  return [
    { label: 'Model', content: wantedModel(brief.model, context.services) },
    { label: 'Prompt', content: requestText(brief, context) },
    ...(attached.length > 0 ? [{ label: 'Attached', content: attached.join('\n') }] : []),
    { label: 'System message', content: systemText(brief, form, context) },
  ];
}
