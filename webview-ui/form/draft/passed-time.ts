import type { Automation } from '../../../src/schema/files/automation.ts';
import type { Finding } from '../../../src/schema/problem.ts';
import { momentOf } from '../../../src/schema/slots.ts';

function onlyMoment(automation: Automation | undefined): number | undefined {
  const schedule = automation?.when.schedule;
  return schedule?.once === undefined ? undefined : momentOf(schedule.once, schedule.timezone);
}

/** The engine would take a newly set time in the past for a missed one, and run it at once. */
export function passedTime(draft: Automation | undefined, saved: Automation | undefined): Finding[] {
  const moment = onlyMoment(draft);
  if (moment === undefined || moment > Date.now() || moment === onlyMoment(saved)) return [];
  return [{ path: ['when', 'schedule', 'once'], message: 'that time has passed. Choose a later one' }];
}
