import type { Automation } from './files/automation.ts';

/** The automation's time zone; undefined for the machine's. */
export function zoneOf(automation: Automation): string | undefined {
  return automation.when.schedule?.timezone ?? automation.batch?.timezone;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** `2027-01-31` and `16:05`, as a clock in `zone` shows them. */
export function wallClock(instant: number, zone: string | undefined): { date: string; time: string } {
  const stamp = zone === undefined ? machineStamp(instant) : zonedStamp(instant, zone);
  return { date: stamp.slice(0, 10), time: stamp.slice(11, 16) };
}

// The first Intl format costs tens of milliseconds and megabytes, so the machine's zone does without.
function machineStamp(instant: number): string {
  return new Date(instant - new Date(instant).getTimezoneOffset() * 60_000).toISOString();
}

function zonedStamp(instant: number, timeZone: string): string {
  if (!formats.has(timeZone)) {
    formats.set(
      timeZone,
      new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
    );
  }
  return formats.get(timeZone)!.format(instant);
}
