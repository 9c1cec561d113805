import type { HistoryInput, RunInput } from '../../src/schema/webview/results.ts';
import { locale, mount } from '../controls/index.ts';
import './results.css';
import { HistoryPage } from './history/page.tsx';
import { setLocale } from './text/format.ts';

setLocale(locale);
void mount<HistoryInput | RunInput>(async (input) => {
  if (input.page === 'history') return <HistoryPage input={input} />;
  // Setting up the Markdown library would delay the history's first rows.
  const { RunPage } = await import('./run/page.tsx');
  return <RunPage input={input} />;
});
