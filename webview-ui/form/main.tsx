import './no-eval.ts';
import { mount } from '../controls/index.ts';
import { App } from './app.tsx';
import './form.css';

void mount(App);
