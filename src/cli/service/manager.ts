/** What the system must keep running. */
export interface Launch {
  /** Differs for each home. */
  name: string;
  argv: string[];
  env: Record<string, string>;
  /** The service's folder in the home. */
  folder: string;
}

/** One system's way to run a program for a user, as the files and commands that it takes. */
export interface Manager {
  title: string;
  /** By path. */
  files: Record<string, string | Buffer>;
  /** Makes the system take the files in and start the service. A service that is running is left so. */
  start: string[][];
  /** Succeeds if the system has the service and keeps it going. */
  check: string[];
  remove: string[][];
}

export function escapeXml(text: string): string {
  return text.replaceAll(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
