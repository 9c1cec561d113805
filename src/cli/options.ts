import { InvalidArgumentError, type Command } from 'commander';
import { UserError } from '../schema/errors.ts';
import { isObject, type Json, type JsonObject } from '../schema/json.ts';

export interface GlobalOptions {
  json?: boolean;
  workspace?: string[];
}

export function globalsOf(command: Command): GlobalOptions {
  return command.optsWithGlobals<GlobalOptions>();
}

export function refuseUnlessOneOf(named: boolean, all: boolean | undefined, command: Command): void {
  if (named === Boolean(all)) throw new UserError(`Name what to ${command.name()}, or give --all`, 'usage');
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

function jsonOrText(text: string): Json {
  try {
    const value = JSON.parse(text) as Json;
    // 1.10 is a version, not the number 1.1.
    return typeof value === 'number' && String(value) !== text ? text : value;
  } catch {
    return text;
  }
}

/** Gathers `dotted.name=value` options into one object. A value that is JSON keeps its type. */
export function assignment(given: string, values: JsonObject = {}): JsonObject {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(given) ?? [];
  if (name === undefined || text === undefined) throw new InvalidArgumentError('It must read NAME=VALUE.');
  const put = (into: Json | undefined, [field, ...rest]: string[]): Json => {
    if (field === undefined) return jsonOrText(text);
    const object = isObject(into) ? into : {};
    return { ...object, [field]: put(object[field], rest) };
  };
  return put(values, name.split('.')) as JsonObject;
}
