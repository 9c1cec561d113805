/** Asking for, and reading, an answer that holds values: the fields of `returns` and the notify rule's questions. */
import { isObject, type Json, type JsonObject } from '../../schema/json.ts';
import type { ValueType } from '../../schema/kinds.ts';
import { parseJson } from '../../schema/parse-json.ts';
import { printValue } from '../../schema/template.ts';
import { readAs } from '../../schema/value-types.ts';
import { shorten } from '../../schema/words.ts';
import type { Outcome, Question } from '../actions/action.ts';
import { withoutMarks } from './outside.ts';

const MOST_FALSE_STARTS = 50;
const READABLE = 'answer';

export interface AnswerForm {
  returns?: Record<string, ValueType>;
  questions: Question[];
}

function endOfBraces(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += Number(character === '\\');
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return start;
}

/** Models often break a line within a string, where JSON needs an escape. */
function parseLeniently(json: string): Json | undefined {
  const escaped = (piece: string): string =>
    piece.replaceAll(/[\n\r\t]/g, (raw) => JSON.stringify(raw).slice(1, -1));
  return parseJson(json) ?? parseJson(json.replaceAll(/"[^"\\]*(?:\\.[^"\\]*)*"/g, escaped));
}

/** The last JSON object in the text, and the words around it. */
function locateObject(text: string): { object: JsonObject; prose: string } | undefined {
  let found: { object: JsonObject; start: number; end: number } | undefined;
  let falseStarts = 0;
  for (let start = text.indexOf('{'); start >= 0 && falseStarts < MOST_FALSE_STARTS;) {
    const end = endOfBraces(text, start);
    const object = parseLeniently(text.slice(start, end));
    if (isObject(object)) found = { object, start, end };
    else falseStarts++;
    start = text.indexOf('{', isObject(object) ? end : start + 1);
  }
  if (!found) return undefined;
  const before = text
    .slice(0, found.start)
    .trimEnd()
    .replace(/```\w*$/, '');
  const after = text.slice(found.end).trimStart().replace(/^```/, '');
  return { object: found.object, prose: `${before.trim()}\n\n${after.trim()}`.trim() };
}

/** Bare, fenced or inside prose. */
export function findJsonObject(text: string): JsonObject | undefined {
  return locateObject(text)?.object;
}

/** Null stands for a value that the model can't tell. */
const asAnswered = (value: Json | undefined, type: ValueType): Json | undefined =>
  value === null || value === undefined ? value : readAs(value, type);

/** What to tell the model; empty if plain text will do. */
export function describeForm({ returns, questions }: AnswerForm): string {
  if (!returns && questions.length === 0) return '';
  const own = returns
    ? Object.entries(returns).map(([name, type]) => `- "${name}" (${type})`)
    : [`- "${READABLE}" (string): your whole answer, for a person to read`];
  const asked = questions.map(({ name, type, question }) => `- "${name}" (${type}): ${question}`);
  return [
    'Give your final answer as one JSON object and nothing else, with these keys:',
    ...own,
    ...asked,
    "Use null for a value that you can't tell. Never guess one.",
  ].join('\n');
}

function readFields(
  object: JsonObject,
  returns: Record<string, ValueType>,
): { fields: JsonObject; faults: string[] } {
  const fields: JsonObject = {};
  const faults: string[] = [];
  for (const [name, type] of Object.entries(returns)) {
    const given = Object.hasOwn(object, name) ? object[name] : undefined;
    fields[name] = asAnswered(given, type);
    if (given === undefined) faults.push(`"${name}" is missing`);
    else if (fields[name] === undefined)
      faults.push(`"${name}" is ${shorten(JSON.stringify(given))}, not of type ${type}`);
  }
  return { fields, faults };
}

/** Gives a `fault` if the fields of `returns` are not there. A question that it ignored is left out of `answers`. */
export function readAnswer(answer: string, { returns, questions }: AnswerForm): Outcome | { fault: string } {
  const text = withoutMarks(answer);
  if (!returns && questions.length === 0) return { result: text };
  const found = locateObject(text);
  const object = found?.object ?? {};
  const answered = questions.filter(({ name }) => name in object);
  const answers = Object.fromEntries(
    answered.map(({ name, type }) => [name, asAnswered(object[name], type) ?? null]),
  );
  if (returns) {
    const { fields, faults } = readFields(object, returns);
    if (faults.length === 0) return { result: fields, answers };
    return { fault: found ? faults.join(', and ') : 'it holds no JSON object' };
  }
  if (!found || ![READABLE, ...Object.keys(answers)].some((name) => name in object))
    return { result: text, answers };
  const asLines = Object.entries(object).map(([name, value]) => `${name}: ${printValue(value) || 'unknown'}`);
  return { result: printValue(object[READABLE]) || found.prose || asLines.join('\n'), answers };
}
