import type { GuideInput } from '../../src/schema/webview/guide.ts';
import { mount } from '../controls/index.ts';
import { HowItWorks } from './how-it-works.tsx';
import { Ideas } from './ideas.tsx';
import './guide.css';

void mount<GuideInput>(({ page }) => <main>{page === 'how' ? <HowItWorks /> : <Ideas />}</main>);
