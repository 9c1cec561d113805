import './base.css';

export { Button, IconButton, Link } from './buttons.tsx';
export { Checkbox, Dropdown, type Choice } from './choices.tsx';
export { Banner, Icon, ProgressRing } from './display.tsx';
export { hostCalls, locale, mount, useKept, usePageCalls } from './page.tsx';
export { TextArea, TextField, type Control, type TextProps } from './text.tsx';
