import type { TriggerSettings } from '../../../schema/kinds.ts';
import type { Values } from '../../../schema/template.ts';
import { hashOf } from '../../disk.ts';
import { fetchIfChanged, type Version } from '../../net/conditional.ts';
import { withSecrets } from '../../net/source.ts';
import { keepPolling } from '../polling.ts';
import type { TriggerContext, TriggerModule } from '../trigger.ts';
import { contentOf, type Content } from './content.ts';
import { differenceOf } from './difference.ts';

type Settings = TriggerSettings<'page'>;
type Page = Content & { url: string };

const ACCEPT = 'text/html, application/xhtml+xml, */*;q=0.8';

const prefixOf = ({ url, selector }: Settings): string =>
  `page ${hashOf(JSON.stringify([url, selector])).slice(0, 12)}/`;

function valuesOf(page: Page, before: string): Values {
  const difference = differenceOf(before, page.text);
  return { text: difference.diff || page.text, page: { ...page, ...difference } };
}

async function check(settings: Settings, context: TriggerContext): Promise<string | undefined> {
  const { services, state } = context;
  const { mask } = services.secrets;
  const prefix = prefixOf(settings);
  const source = await withSecrets(settings, services);
  const fetched = await fetchIfChanged(context, source, ACCEPT, state.get<Version>(`${prefix}version`));
  if (!fetched) return undefined;
  const page = mask.json({ ...(await contentOf(fetched, settings.selector)), url: fetched.url });
  const last = state.get<Page>(`${prefix}last`);
  const before = last && mask.text(last.text);
  const values = before !== undefined && before !== page.text ? valuesOf(page, before) : undefined;
  return context.commit((intake) => {
    // With nothing stored, the next check finds the same change.
    if (values && intake.emit({ values }).outcome === 'full') return 'a change waits for room in the queue';
    if (last?.text !== page.text) state.set(`${prefix}last`, page);
    state.set(`${prefix}version`, fetched.version);
    return undefined;
  });
}

export const trigger: TriggerModule<Settings> = {
  async start(settings, context) {
    await keepPolling(context, settings.every, [
      { prefix: prefixOf(settings), check: () => check(settings, context) },
    ]);
    return {};
  },
  runNow(settings, { state }) {
    const last = state.get<Page>(`${prefixOf(settings)}last`);
    return { values: last ? valuesOf(last, last.text) : {} };
  },
};
