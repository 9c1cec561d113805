import { automation } from '../../../src/schema/files/automation.ts';
import { SettingsReader } from '../../../src/schema/files/reading/settings.ts';
import { YamlSource } from '../../../src/schema/files/reading/source.ts';
import { isObject, type Json, type JsonObject } from '../../../src/schema/json.ts';
import { valueAt, withValue, type Path } from './paths.ts';

/** Settings that have a short form, and the long one that the fields work with. */
const LONG_FORMS: [Path, (value: Json) => Json][] = [
  [['only_when'], (value) => (isObject(value) ? [value] : value)],
  [['do', 'workflow'], (name) => (typeof name === 'string' ? { name } : name)],
  [['do', 'editor_command'], (command) => (typeof command === 'string' ? { command } : command)],
];

/** Each keystroke reads the same few texts several times. */
const recent = new Map<string, JsonObject | undefined>();
const MOST_RECENT = 6;

/**
 * The settings as the engine reads them, before any check or default. Unknown keys are left out.
 * Undefined if the text is not a YAML mapping, which only an editor can mend.
 */
export function settingsOf(text: string): JsonObject | undefined {
  const settings = recent.has(text) ? recent.get(text) : readSettings(text);
  recent.delete(text);
  recent.set(text, settings);
  if (recent.size > MOST_RECENT) recent.delete(recent.keys().next().value!);
  return settings;
}

function readSettings(text: string): JsonObject | undefined {
  const source = new YamlSource(text);
  const read = source.fault ? undefined : new SettingsReader(source, automation).settings();
  if (!isObject(read)) return undefined;
  // Drops the settings that have no value.
  let settings = JSON.parse(JSON.stringify(read)) as JsonObject;
  for (const [path, lengthen] of LONG_FORMS) {
    const value = valueAt(settings, path);
    if (value !== undefined) settings = withValue(settings, path, lengthen(value)) as JsonObject;
  }
  return settings;
}
