import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { isObject, type Json } from '../schema/json.ts';

/** Many commands take a `Uri`, which a file writes as `{ $uri: PATH or URL }`. */
function argumentOf(value: Json): unknown {
  if (!isObject(value) || typeof value.$uri !== 'string') return value;
  return isAbsolute(value.$uri) ? vscode.Uri.file(value.$uri) : vscode.Uri.parse(value.$uri, true);
}

export async function runEditorCommand(command: string, args: Json[]): Promise<Json> {
  const result = await vscode.commands.executeCommand(command, ...args.map(argumentOf));
  try {
    return JSON.parse(JSON.stringify(result) ?? 'null') as Json;
  } catch {
    // The command ran, and gave one of the editor's live objects.
    return null;
  }
}
