/** Turns a description into settings with no model. It lists what it can't use, and what it fills in. */
import { WEEKDAYS } from '../calendar-words.ts';
import { UserError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { capitalised, shorten } from '../words.ts';
import { readEvent } from './events.ts';
import { readNotify } from './notify.ts';
import { Reading } from './reading.ts';
import { readHours, readSchedule } from './schedule.ts';
import { readTask, type InstalledWorkflow } from './task.ts';

const LONGEST_DESCRIPTION = 4000;
const CLAUSE = '(?:(?! and | then )[^,;\uE000])*';
const DAYS = `(?:${WEEKDAYS.join('|')}|weekday|weekend|holiday)s?`;
/** Taken out first, or "except on Fridays" would be read as "on Fridays". */
const EXCEPTIONS = `(?:except|unless|but not|excluding|apart from|außer|sauf|excepto)(?: [^,;\uE000]*?)(?= at \\d|[,;\uE000]|$)`;
/** Words about when to run or tell that no reader took. In a prompt they would do nothing. */
const LEFT_OVER = [
  `(?:(?:tell|notify|alert) me|notify|let me know) (?:only (?:if|when)|when)${CLAUSE}`,
  `(?:only (?:if|when|on|in|during)|whenever|as soon as|twice|\\w+ times (?:a|an|per))${CLAUSE}`,
  `(?<=^|\uE000[ ,]{0,2}(?:and |or |but )?)(?:when|if|every|each|until|starting|during|between|from \\d|for \\d+|on the \\d|at :?\\d|(?:on )?${DAYS})${CLAUSE}`,
  `every (?:\\S+ )?(?:second|minute|hour|day|week|month|quarter|year|${DAYS})s?`,
];

export interface Understanding {
  /** As a file would have them. `when` is missing if no trigger was understood. */
  settings: JsonObject;
  notUnderstood: string[];
  assumed: string[];
  /** Whether a model would have nothing to add. */
  isComplete: boolean;
}

export function readDescription(
  description: string,
  { now, locale = 'en', workflows = [] }: { now: number; locale?: string; workflows?: InstalledWorkflow[] },
): Understanding {
  if (description.trim() === '') throw new UserError('Say what should happen, and when', 'usage');
  if (description.length > LONGEST_DESCRIPTION)
    throw new UserError(`A description can be up to ${LONGEST_DESCRIPTION} characters long`, 'usage');
  const reading = new Reading(description, now, locale);
  const { settings, notUnderstood, assumed } = reading;
  reading.refuse(EXCEPTIONS);
  const event = readEvent(reading);
  readNotify(reading);
  readHours(reading);
  const schedule = event ? undefined : readSchedule(reading);
  settings.when = event ?? (schedule && { schedule });
  for (const source of LEFT_OVER) while (reading.refuse(source));
  const task = readTask(reading, workflows);
  if (!settings.when && notUnderstood.length === 0) notUnderstood.push('When it should run');
  if (!task) assumed.push('No task was named, so it only tells you');
  const { when, only_when: conditions, notify } = settings;
  const name = task?.name ?? capitalised(shorten(reading.text));
  return {
    // The round trip drops what is undefined.
    settings: JSON.parse(JSON.stringify({ name, when, only_when: conditions, do: task?.action, notify })),
    notUnderstood,
    assumed,
    isComplete: notUnderstood.length === 0 && !task?.isFreeText,
  };
}
