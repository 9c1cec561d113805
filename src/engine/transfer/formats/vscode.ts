/** VS Code's `.automation.md`: front matter, then the prompt. */
import { splitFrontMatter } from '../../../schema/files/reading/front-matter.ts';
import type { JsonObject } from '../../../schema/json.ts';
import { ImportedDocument } from '../document.ts';
import { agentAction, converted, type Destination, type Reading } from '../entry.ts';
import { Fields, keptAsText, refuse } from '../fields.ts';

/** Undefined for one that is only run by hand. */
function scheduleOf(schedule: Fields): JsonObject | undefined {
  const zone = schedule.word('timeZone');
  const timezone = zone?.toLowerCase() === 'local' ? undefined : zone;
  const read = schedule.choice<() => JsonObject | undefined>('kind', {
    manual: () => undefined,
    hourly: () => ({ repeat: 'hourly', timezone }),
    cron: () => ({ cron: schedule.word('expression') ?? schedule.missing('expression'), timezone }),
  });
  return (read ?? schedule.missing('kind'))();
}

function convert(head: Fields, prompt: string, destination: Destination, notes: string[]): JsonObject {
  if (!prompt) refuse('It has no prompt after its front matter');
  const version = head.number('version') ?? 1;
  if (version !== 1) notes.push(`It has version ${version}, and was read as version 1`);
  for (const label of ['id', 'name']) head.word(label);
  const schedule = scheduleOf(head.part('schedule'));
  if (!schedule)
    notes.push(
      'It has no schedule, so it is turned off, with a daily one in its place. Start it with Run Now',
    );
  const settings = {
    enabled: head.flag('enabled') !== false && schedule !== undefined,
    description: head.word('description'),
    when: { schedule: schedule ?? { repeat: 'daily' } },
    do: agentAction(undefined, keptAsText(prompt, notes), destination, notes),
  };
  head.noteUnread(notes);
  return settings;
}

export function readVsCode(file: string, text: string, destination: Destination): Reading {
  const parts = splitFrontMatter(text);
  if (parts.problems) refuse(`line ${parts.problems[0]!.line}: ${parts.problems[0]!.message}`);
  const { head, body } = parts.value;
  if (!head) refuse('it does not start with front matter between two "---" lines');
  const document = new ImportedDocument(head);
  const { root } = document.source;
  const name =
    document.peek(root, 'name') || document.peek(root, 'id') || file.replace(/(?:\.automation)?\.md$/i, '');
  const entry = converted(name, (notes) =>
    convert(new Fields(document.dataOf(root)), body, destination, notes),
  );
  return { format: 'a VS Code automation', entries: [entry], notes: [] };
}
