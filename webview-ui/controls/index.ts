import './base.css';

export { Button, IconButton, Link } from './buttons.tsx';
export { Checkbox, Dropdown, RadioGroup, type Choice } from './choices.tsx';
export { Badge, Banner, Divider, Icon, ProgressRing, Tag } from './display.tsx';
export { hostCalls, locale, mount, useKept, usePageCalls } from './page.tsx';
export { TextArea, TextField, type Control, type TextProps } from './text.tsx';
