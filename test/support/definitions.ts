import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { readDefinition } from '../../src/schema/files/read.ts';

/** The checked value of a file that must be sound. `content` is text, or settings to write as YAML. */
export function checked(content, kind = 'automation') {
  const { value, problems } = readDefinition(
    kind,
    typeof content === 'string' ? content : stringify(content),
  );
  assert.equal(problems, undefined);
  return value;
}

/** Each problem as `path: message`, one to a line. */
export const problemLines = (problems = []) =>
  problems.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n');
