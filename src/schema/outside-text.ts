/** Which values can hold text that the automation's author did not write. Loads neither zod nor yaml. */

// A list of what is safe, so that a value added later counts as outside text until it is put here.
const OWN_VALUE =
  /^(?:fired_at|date|time|previous\.finished_at|schedule(?:\..+)?|app(?:\..+)?|folder\.path|batch\.count|failure\.(?:automation|step|run_id)|editor\.(?:old_head|new_head|task|exit_code)|steps\.[^.]+\.(?:status|exit_code))$/;

/** True for every value that a prompt must mark as data: events, file names, inputs and results. */
export function isOutsideText(name: string): boolean {
  return !OWN_VALUE.test(name);
}
