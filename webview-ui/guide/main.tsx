import type { JSX } from 'preact';
import type { GuideInput } from '../../src/schema/webview/guide.ts';
import { mount } from '../controls/index.ts';
import { HowItWorks } from './how-it-works.tsx';
import { Ideas } from './ideas.tsx';
import './guide.css';

function Guide({ input }: { input: GuideInput }): JSX.Element {
  return <main>{input.page === 'how' ? <HowItWorks /> : <Ideas />}</main>;
}

void mount(Guide);
