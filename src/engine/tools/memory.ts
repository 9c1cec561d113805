import * as z from 'zod';
import type { PreviewContext } from '../actions/action.ts';
import { readIfPresent, writeDurably } from '../disk.ts';
import { makeMemoryFile, memoryFileOf } from './memory-file.ts';
import { defineTool, found } from './tool.ts';

/** Every step of every run pays for it. */
export const LONGEST_MEMORY = 16_000;

export function recall({ services, automation }: PreviewContext): string {
  return readIfPresent(memoryFileOf(services.home, automation.key))?.toString().trim() ?? '';
}

export const memory = defineTool(
  'memory',
  'Reads or changes the notes that this automation keeps between its runs.',
  { action: z.enum(['read', 'append', 'replace']), text: z.string().optional() },
  async ({ action, text }, context) => {
    const { services, automation, run } = context;
    if (action === 'read') return found(recall(context) || '(Nothing yet)');
    if (text === undefined) throw new Error(`"text" is needed to ${action}`);
    if (run.cause === 'test') return 'Noted, but a test run keeps no memory';
    await run.beginEffect();
    const notes = `${action === 'append' ? recall(context) : ''}\n${services.secrets.mask.text(text)}`.trim();
    if (notes.length > LONGEST_MEMORY)
      throw new Error(
        `The memory holds at most ${LONGEST_MEMORY} characters. Replace it with a shorter text`,
      );
    writeDurably(makeMemoryFile(services.home, automation.key), `${notes}\n`);
    return 'Remembered';
  },
);
