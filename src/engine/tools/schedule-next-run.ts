import * as z from 'zod';
import { lookUp } from '../../schema/template.ts';
import { DAY, formatDuration, MINUTE, parseDuration } from '../../schema/units.ts';
import { admit } from '../queue/admit.ts';
import { Refusal } from './refusal.ts';
import { defineTool, type ToolContext } from './tool.ts';

const SOONEST = MINUTE;
const LATEST = 366 * DAY;
/** Then it takes the trigger or a person to start another, so an agent can't keep itself going. */
const MOST_IN_A_ROW = 24;

function timeOf({ after, at }: { after?: string; at?: string }, now: number): number {
  const delay = after
    ? parseDuration(after)
    : /(?:Z|[+-]\d\d:?\d\d)$/i.test(at ?? '')
      ? Date.parse(at!) - now
      : undefined;
  if (delay === undefined || Number.isNaN(delay))
    throw new Error('Give "after", such as 1h 30m, or "at" with its zone, such as 2030-01-31T08:00:00+01:00');
  if (delay < SOONEST || delay > LATEST)
    throw new Error(`It must be from ${formatDuration(SOONEST)} to ${formatDuration(LATEST)} from now`);
  return now + delay;
}

/** Inside `store.write`. */
function queueLaterRun({ services, automation, run }: ToolContext, notBefore: number, note: string): void {
  const { queue, runs, automations } = services;
  const managed = automations.get(automation.key);
  if (!managed?.plan || !managed.on)
    throw new Refusal('This automation is not turned on, so it has no later runs');
  const { job: own } = queue.attemptOf(run.id)!;
  const { fired_at: _firedAt, ...event } = runs.parts.event(own.run);
  const count = (run.cause === 'agent' ? Number(lookUp(event, 'follow_up.count')) : 0) + 1;
  if (count > MOST_IN_A_ROW)
    throw new Refusal(`You have asked for ${MOST_IN_A_ROW} runs in a row, which is the most`);
  const older = queue
    .waitingOf(automation.key)
    .filter((job) => job.run.cause === 'agent' && job.run.attempt === 1);
  const when = new Date(notBefore).toISOString();
  const values = { ...event, fired_at: when, follow_up: { count, note } };
  const origin = { cause: 'agent', notBefore, thread: run.thread, judged: true, ofBatch: true } as const;
  const admitted = admit(services, managed.plan, { values }, origin);
  const job = queue.waitingOf(automation.key).find((waiting) => waiting.run.id === admitted.run?.id);
  if (!job) throw new Refusal("This automation's queue is full");
  // With this run's loop counts, a chain through other automations still ends.
  job.ticket = { ...job.ticket, counts: own.ticket.counts };
  job.run = { ...job.run, reason: 'scheduled', detail: `Its agent asked for a run at ${when}` };
  runs.update(job.run, job.ticket);
  for (const replaced of older)
    queue.skip(replaced, { reason: 'superseded', detail: 'Its agent asked for another time' });
}

export const scheduleNextRun = defineTool(
  'schedule_next_run',
  'Asks for one later run of this automation, in place of any that was asked for before.',
  {
    after: z.string().optional().describe('How long from now, such as 30m or 2d'),
    at: z.string().optional().describe('Or an ISO time with its zone'),
    note: z.string().max(2000).default('').describe('What that run should know'),
  },
  async (input, context) => {
    const { services, run } = context;
    const time = timeOf(input, services.clock.now());
    if (run.cause === 'test') return 'Noted, but a test run starts no later run';
    await run.beginEffect();
    await services.store.write(() => queueLaterRun(context, time, input.note));
    return `It will run again at ${new Date(time).toISOString()}`;
  },
);
