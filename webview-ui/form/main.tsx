import './no-eval.ts';
import type { FormInput } from '../../src/schema/webview/form.ts';
import { mount } from '../controls/index.ts';
import { App } from './app.tsx';
import './form.css';

void mount<FormInput>((input) => <App input={input} />);
