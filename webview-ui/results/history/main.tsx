import type { HistoryInput } from '../../../src/schema/webview/results.ts';
import { locale, mount } from '../../controls/index.ts';
import '../results.css';
import { setLocale } from '../text/format.ts';
import { HistoryPage } from './page.tsx';
import { askAhead } from './use-history.ts';

void mount<HistoryInput>((input) => <HistoryPage input={input} />);
// Only now does the panel pass changes on, so none can fall between.
askAhead();
setLocale(locale);
