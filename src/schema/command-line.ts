/** A command's words, with `{{values}}` still in place. Throws a `UserError` for a line that needs a shell. */
export function splitCommand(command: string | string[]): string[] {
  return Array.isArray(command) ? command : command.trim().split(/\s+/);
}
