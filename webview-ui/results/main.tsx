import type { JSX } from 'preact';
import type { HistoryInput, RunInput } from '../../src/schema/webview/results.ts';
import { locale, mount } from '../controls/index.ts';
import './results.css';
import { HistoryPage } from './history/page.tsx';
import { RunPage } from './run/page.tsx';
import { setLocale } from './text/format.ts';

function Results({ input }: { input: HistoryInput | RunInput }): JSX.Element {
  return input.page === 'history' ? <HistoryPage input={input} /> : <RunPage input={input} />;
}

setLocale(locale);
void mount(Results);
