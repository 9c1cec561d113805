import type { TriggerSettings } from '../../../schema/kinds.ts';
import { lookUp, type Values } from '../../../schema/template.ts';
import { hashOf } from '../../disk.ts';
import { fetchIfChanged, type Fetched, type Version } from '../../net/conditional.ts';
import { hostOf } from '../../net/errors.ts';
import { withSecrets, type OpenSource } from '../../net/source.ts';
import type { Polled } from '../polling.ts';
import type { Intake, TriggerContext } from '../trigger.ts';
import { identify } from './identity.ts';
import { readFeed, type Feed } from './parse.ts';
import { oldestFirst, valuesOf } from './values.ts';

const ACCEPT =
  'application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8';
/** Marks of items that have left the feed. They are kept, as such items do come back. */
const MOST_DEPARTED = 10_000;
/** Past this many waiting items, further ones are left in the feed until there is room. */
const MOST_WAITING = 1000;

/** The newest item of any of the automation's feeds, for Run Now. */
export const LATEST = 'latest item';

/** Absent until the first good poll, which is the baseline. */
interface Progress {
  /** Absent while new items are left in the feed, so that it is read again. */
  version?: Version;
  /** Numbers the waiting items. */
  taken: number;
}

/** One feed. A new item is stored as it is marked seen, so it can wait its turn even if the feed drops it. */
export class WatchedFeed implements Polled {
  readonly prefix: string;
  readonly label: string | undefined;
  /** Where a site's page pointed. It is not stored, as it may hold a secret. */
  private discovered: URL | undefined;

  constructor(
    private readonly url: string,
    private readonly settings: TriggerSettings<'feed'>,
    private readonly context: TriggerContext,
  ) {
    this.prefix = `feed ${hashOf(url).slice(0, 12)}/`;
    this.label = settings.url.length > 1 ? url.replace(/^https?:\/\/([^/]*@)?|\?.*/g, '') : undefined;
  }

  async check(): Promise<string | undefined> {
    const { commit } = this.context;
    try {
      const found = await this.fetch();
      if (found) await commit(this.takeIn(found.feed, found.fetched));
    } catch (error) {
      this.discovered = undefined;
      await commit((intake) => this.release(intake));
      throw error;
    }
    const left = await commit((intake) => this.release(intake));
    return left > 0 ? `${left} more ${left === 1 ? 'item waits' : 'items wait'}` : undefined;
  }

  private get progress(): Progress | undefined {
    return this.context.state.get<Progress>(`${this.prefix}progress`);
  }

  /** Undefined if nothing has changed. */
  private async fetch(): Promise<{ feed: Feed; fetched: Fetched } | undefined> {
    const given = await withSecrets({ url: this.url, headers: this.settings.headers }, this.context.services);
    const fetched = await fetchIfChanged(this.context, this.sourceFor(given), ACCEPT, this.progress?.version);
    if (!fetched) return undefined;
    const feed = readFeed(fetched);
    if (feed) return { feed, fetched };
    const named = this.discovered ? undefined : (await import('./discover.ts')).feedNamedBy(fetched);
    if (!named) throw new Error(`${hostOf(fetched.url)} sent neither a feed nor a page that names one`);
    this.discovered = named;
    return this.fetch();
  }

  /** The headers may hold secrets, which are only for the site that the file names. */
  private sourceFor(given: OpenSource): OpenSource {
    if (!this.discovered) return given;
    const sameSite = this.discovered.origin === new URL(given.url).origin;
    return { url: this.discovered.href, headers: sameSite ? given.headers : new Headers() };
  }

  /** Gives the writes, so that the slow part is done outside the transaction. */
  private takeIn(feed: Feed, { url, version }: Fetched): () => void {
    const { state, services } = this.context;
    const { prefix, progress } = this;
    const seen = new Map(state.entries<number>(`${prefix}seen/`));
    const items = identify(feed.entries);
    const unseen = oldestFirst(items.filter(({ identity }) => !seen.has(identity)).map(({ entry }) => entry));
    const room = Math.max(MOST_WAITING, this.settings.max_items) - state.entries(`${prefix}waiting/`).length;
    const left = new Set(progress ? unseen.slice(Math.max(0, room)) : []);
    const values = (progress ? unseen.filter((entry) => !left.has(entry)) : unseen.slice(-1)).map((entry) =>
      services.secrets.mask.json(valuesOf(entry, feed, url)),
    );
    const marks = new Set(items.flatMap((item) => (left.has(item.entry) ? [] : item.marks)));
    const departed = [...seen].filter(([mark]) => !marks.has(mark)).toSorted((a, b) => b[1] - a[1]);
    const now = services.clock.now();
    return () => {
      let taken = progress?.taken ?? 0;
      for (const mark of marks) if (!seen.has(mark)) state.set(`${prefix}seen/${mark}`, now);
      for (const [mark] of departed.slice(MOST_DEPARTED)) state.delete(`${prefix}seen/${mark}`);
      for (const item of progress ? values : [])
        state.set(`${prefix}waiting/${String(taken++).padStart(12, '0')}`, item);
      if (values.length > 0) state.set(LATEST, values.at(-1)!);
      state.set(`${prefix}progress`, {
        version: left.size > 0 ? undefined : version,
        taken,
      } satisfies Progress);
    };
  }

  /** Gives how many still wait. An item that Only When turns down does not count against `max_items`. */
  private release(intake: Intake): number {
    const { state } = this.context;
    const waiting = state.entries<Values>(`${this.prefix}waiting/`);
    let started = 0;
    for (const [index, [name, values]] of waiting.entries()) {
      if (started === this.settings.max_items) return waiting.length - index;
      const { outcome } = intake.emit({ values, repeatKey: this.repeatKeyOf(values) });
      if (outcome === 'full' || outcome === 'off') return waiting.length - index;
      if (outcome === 'queued' || outcome === 'batched') started++;
      state.delete(`${this.prefix}waiting/${name}`);
    }
    return 0;
  }

  /** One article can be in several of the automation's feeds. */
  private repeatKeyOf(values: Values): string | undefined {
    const [id, link, text] = ['feed.item.id', 'feed.item.link', 'text'].map((name) => lookUp(values, name));
    return this.settings.url.length > 1 && link ? hashOf(JSON.stringify([id, text])) : undefined;
  }
}
