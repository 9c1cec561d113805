import { messageOf } from '../../schema/errors.ts';
import type { Notice } from '../../schema/run.ts';
import { SECOND } from '../../schema/units.ts';
import { shorten } from '../../schema/words.ts';
import type { AutomationDefinition } from '../definitions/definition.ts';
import { startOf } from '../models/outside.ts';
import type { Services } from '../services.ts';
import { ENGINE, State } from '../store/state.ts';
import { carry } from './carry.ts';
import { forShowing, Outbox, type Waiting } from './outbox.ts';

/** Chat services take about this much in one message. The run's page has the rest. */
const LONGEST_TEXT = 3500;
/** After a showing, notices gather for this long. It doubles for as long as they keep coming in groups. */
const SHORTEST_QUIET = SECOND;
const LONGEST_QUIET = 30 * SECOND;

/** Keeps notices until a window, or the desktop, has shown them. */
export class Notices {
  private readonly outbox: Outbox;
  private readonly settings: State;
  private busy = false;
  private quiet = SHORTEST_QUIET;
  private timer: NodeJS.Timeout | undefined;
  /** Whether there is reason to try again once the present try, and the quiet after it, are over. */
  private wanted = false;

  constructor(private readonly services: Services) {
    this.outbox = new Outbox(services.store);
    this.settings = new State(services.store, ENGINE, 'notice-settings');
    services.events.on('windowsChanged', () => {
      this.noteMuting();
      this.deliverSoon();
    });
    services.signal.addEventListener('abort', () => clearTimeout(this.timer));
    this.deliverSoon();
  }

  /**
   * Inside `store.write`, so that the notice is kept together with its cause. Says why, if the automation's
   * `notify_via` can't be given it.
   */
  post(
    given: Omit<Notice, 'id'>,
    automation: AutomationDefinition | undefined = this.services.automations.get(given.key)?.plan?.automation,
  ): string | undefined {
    const { owner, windows, events, secrets } = this.services;
    const whole = secrets.mask.text(given.text);
    const text = whole.length > LONGEST_TEXT ? `${startOf(whole, LONGEST_TEXT)}…` : whole;
    const notice = this.outbox.add({ ...given, text });
    if (owner === 'server' && windows.all.length === 0)
      events.emit('log', `Notice from ${notice.title}: ${shorten(text, 200)}`);
    this.deliverSoon();
    return automation?.spec.notify_via && carry(this.services, automation, notice);
  }

  /** A window mutes its own notices. Its setting is kept for the desktop's, which show when none is open. */
  private noteMuting(): void {
    const muted = this.services.windows.all[0]?.presence.noticesMuted;
    if (muted !== undefined && muted !== (this.settings.get('muted') ?? false))
      this.services.store.writeSoon(() => this.settings.set('muted', muted));
  }

  private deliverSoon(): void {
    const { windows, owner, signal } = this.services;
    if (signal.aborted || (windows.all.length === 0 && owner !== 'service')) return;
    this.wanted = true;
    if (this.busy) return;
    this.busy = true;
    void this.deliver().then((quiet) => {
      // The pace is for a person's eyes, so it goes by the real clock.
      this.timer = setTimeout(() => {
        this.busy = false;
        if (this.wanted) this.deliverSoon();
        else this.quiet = SHORTEST_QUIET;
      }, quiet).unref();
    });
  }

  /** Gives how long to keep quiet afterwards. */
  private async deliver(): Promise<number> {
    const { store, signal, report } = this.services;
    try {
      // Nothing is shown before it is on disk.
      await store.write(() => undefined);
      this.wanted = false;
      const waiting = signal.aborted ? [] : await this.unseen();
      if (waiting.length === 0) return 0;
      if (await this.show(forShowing(waiting))) await store.write(() => this.outbox.remove(waiting));
      else this.wanted = true;
      if (waiting.length === 1) return (this.quiet = SHORTEST_QUIET);
    } catch (error) {
      if (!signal.aborted && store.writable)
        report(`Notices wait, as they could not be shown: ${messageOf(error)}`);
      this.wanted ||= store.writable && this.services.windows.all.length > 0;
    }
    return (this.quiet = Math.min(this.quiet * 2, LONGEST_QUIET));
  }

  /** Drops the results that the user has read by now, as in a terminal. A warning says more than its run does. */
  private async unseen(): Promise<Waiting[]> {
    const { runs, store } = this.services;
    const waiting = this.outbox.all;
    const read = waiting.filter(({ runId, level }) => {
      const run = runId && level !== 'warning' ? runs.get(runId) : undefined;
      return run?.notified && !run.unread;
    });
    if (read.length > 0) await store.write(() => this.outbox.remove(read));
    return waiting.filter((notice) => !read.includes(notice));
  }

  /** False if windows are open but none answers. */
  private async show(notices: Notice[]): Promise<boolean> {
    const { windows, owner } = this.services;
    const window = await windows.find();
    if (window) await windows.promptly(window.api.showNotices(notices));
    else if (owner !== 'service') return false;
    else if (!this.settings.get('muted'))
      await (await import('./desktop.ts')).showOnDesktop(this.services, notices);
    return true;
  }
}
