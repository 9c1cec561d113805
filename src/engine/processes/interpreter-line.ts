/** The system says "not found" of a script that is there, when it is the script's interpreter that is missing. */
import { statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { readStart } from '../disk.ts';

const LONGEST_LINE = 256;

function startOf(path: string): string | undefined {
  try {
    return statSync(path).isFile() ? readStart(path, LONGEST_LINE) : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined unless `program` is a file with a #! line. */
export function interpreterFault(program: string, cwd: string, searchPath = ''): string | undefined {
  const folders = program.includes('/') ? [''] : searchPath.split(delimiter);
  const start = folders.map((folder) => startOf(resolve(cwd, folder, program))).find(Boolean);
  const [, interpreter, carriageReturn] = /^#![ \t]*(\S+)(\r)?/.exec(start ?? '') ?? [];
  if (!interpreter) return undefined;
  return carriageReturn
    ? `${program} has Windows line ends (CRLF), which break its #! line. Save it with LF`
    : `The #! line of ${program} names ${interpreter}, which was not found`;
}
