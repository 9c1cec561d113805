import type { Shell } from '../shell.ts';

export function registerResults(_shell: Shell): void {}
