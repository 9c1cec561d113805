import { isSeq } from 'yaml';
import type { JsonObject } from '../../../schema/json.ts';
import { formatDuration, SECOND } from '../../../schema/units.ts';
import type { ImportedDocument } from '../document.ts';
import { agentAction, converted, type Destination, type Reading } from '../entry.ts';
import { Fields, keptAsText, refuse } from '../fields.ts';

const APPS_OWN = 'App skill discovery';

function scheduleOf(schedule: Fields): JsonObject {
  const read = schedule.choice<() => JsonObject>('kind', {
    cron: () => ({ cron: schedule.word('value') ?? schedule.missing('value') }),
    interval: () => ({
      every: formatDuration((schedule.number('value') ?? schedule.missing('value')) * SECOND),
    }),
  });
  return (read ?? schedule.missing('kind'))();
}

function convert(entry: Fields, destination: Destination, notes: string[]): JsonObject {
  if (entry.word('name') === undefined) entry.missing('name');
  for (const state of ['id', 'lastRun', 'nextRun']) entry.any(state);
  const prompt = keptAsText(entry.text('prompt') ?? entry.missing('prompt'), notes);
  const settings = {
    enabled: entry.flag('enabled'),
    when: { schedule: scheduleOf(entry.part('schedule')) },
    do: agentAction(entry.word('agentSlug'), prompt, destination, notes),
  };
  entry.noteUnread(notes);
  return settings;
}

export function readOpenClicky(document: ImportedDocument, list: unknown, destination: Destination): Reading {
  if (!isSeq(list)) refuse('"automations" must be a list');
  const version = document.peek(document.source.root, 'schemaversion') || '1';
  const users = list.items.filter((item) => document.nameOf(item).toLowerCase() !== APPS_OWN.toLowerCase());
  return {
    format: "OpenClicky's automations",
    entries: users.map((item) =>
      converted(document.nameOf(item), (notes) =>
        convert(new Fields(document.dataOf(item)), destination, notes),
      ),
    ),
    notes: [
      ...(Number(version) === 1 ? [] : [`It has version ${version}, and was read as version 1`]),
      ...(users.length < list.items.length ? [`"${APPS_OWN}" is left out: it is OpenClicky's own`] : []),
      ...document.notesOnSectionsOtherThan('schemaVersion', 'automations'),
    ],
  };
}
