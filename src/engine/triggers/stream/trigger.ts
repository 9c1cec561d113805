import { messageOf } from '../../../schema/errors.ts';
import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { Values } from '../../../schema/template.ts';
import { HOUR, MINUTE, SECOND } from '../../../schema/units.ts';
import { NetError } from '../../net/errors.ts';
import { SecretOutOfReach } from '../../net/source.ts';
import type { TriggerContext, TriggerModule } from '../trigger.ts';
import { Connection } from './connection.ts';
import { Inbox, LATEST } from './inbox.ts';

type Settings = TriggerSettings<'stream'>;

const DEFAULT_RETRY = SECOND;
const SHORTEST_RETRY = 100;
/** A fault that may pass needs attention after this many tries, which is about half a minute. */
const PATIENCE = 6;

function pauseAfter(error: unknown, failures: number, retry: number): number {
  if (error instanceof SecretOutOfReach) return 2 * SECOND;
  const { passing = false, retryAfter = 0 } = error instanceof NetError ? error : {};
  const doubled = (passing ? retry : 10 * SECOND) * 2 ** Math.max(0, failures - 1);
  // The jitter keeps all clients of a restarted server from coming back at once.
  const backedOff = Math.min(doubled, passing ? MINUTE : 15 * MINUTE) * (1 + Math.random() / 5);
  return Math.min(Math.max(backedOff, retry, retryAfter), HOUR);
}

async function keepReading(settings: Settings, context: TriggerContext, inbox: Inbox): Promise<void> {
  const { services, signal, setStatus } = context;
  // What was sent during a pause starts nothing.
  if (context.news === 'enabled') await inbox.forgetPlace().catch(services.report);
  let retry = DEFAULT_RETRY;
  let failures = 0;
  for (;;) {
    const connection = new Connection(settings, context, inbox);
    try {
      await connection.read();
      return setStatus({ text: 'The server ended the stream. Pause and resume to connect again' });
    } catch (error) {
      signal.throwIfAborted();
      failures = connection.wasSound ? 0 : failures + 1;
      retry = Math.max(connection.reader.retry ?? retry, SHORTEST_RETRY);
      const text = `Reconnecting: ${messageOf(error)}`;
      const mayPass = error instanceof NetError && error.passing && failures < PATIENCE;
      setStatus({ text, problem: mayPass ? undefined : text });
      await services.clock.sleep(pauseAfter(error, failures, retry), signal);
    }
  }
}

export const trigger: TriggerModule<Settings> = {
  start(settings, context) {
    const inbox = new Inbox(settings, context);
    context.setStatus({ text: 'Connecting' });
    const reading = keepReading(settings, context, inbox).catch((error: unknown) => {
      if (!context.signal.aborted) context.setStatus({ problem: messageOf(error) });
    });
    return { runEnded: () => inbox.runEnded(), closed: () => reading };
  },
  runNow: (_settings, { state }) => ({ values: state.get<Values>(LATEST) ?? {} }),
};
