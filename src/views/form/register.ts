import type { Shell } from '../shell.ts';

export function registerForm(_shell: Shell): void {}
