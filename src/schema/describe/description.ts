/** Turns a description into settings with no model. It lists what it can't use, and what it fills in. */
import { UserError } from '../errors.ts';
import type { JsonObject } from '../json.ts';
import { capitalised, shorten } from '../words.ts';
import { readEvent } from './events.ts';
import { refuseExceptions, refuseLeftOvers } from './left-over.ts';
import { readNotify } from './notify.ts';
import { Reading } from './reading.ts';
import { readHours, readSchedule } from './schedule.ts';
import { readTask, type InstalledWorkflow } from './task.ts';

const LONGEST_DESCRIPTION = 4000;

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
  refuseExceptions(reading);
  const event = readEvent(reading);
  readNotify(reading);
  const hours = readHours(reading);
  const schedule = event ? undefined : readSchedule(reading);
  settings.when = event ?? (schedule && { schedule });
  // A schedule with a time of its own would be skipped each time that lies outside them.
  if (hours && schedule && !schedule.every) reading.giveBack(hours.span);
  else if (hours) settings.only_when = [{ between: hours.between }];
  refuseLeftOvers(reading);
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
