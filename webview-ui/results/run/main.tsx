import type { RunInput } from '../../../src/schema/webview/results.ts';
import { locale, mount } from '../../controls/index.ts';
import '../results.css';
import { setLocale } from '../text/format.ts';
import { RunPage } from './page.tsx';

setLocale(locale);
void mount<RunInput>((input) => <RunPage input={input} />);
