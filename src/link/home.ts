import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  const given = env.UNPROMPTED_HOME || '~/.unprompted';
  // No shell expands a ~ in quotes, or in an MCP client's settings.
  return /^~($|[/\\])/.test(given) ? join(homedir(), given.slice(1)) : resolve(given);
}

/** Where the owner listens, and the token that both sides prove. Only the home's owner can read it. */
export interface Address {
  socket: string;
  token: string;
}

export function addressFileOf(home: string): string {
  return join(home, 'run', 'owner.json');
}

/** The last owner's address, which may be gone. */
export function readAddress(home: string): Address | undefined {
  try {
    return JSON.parse(readFileSync(addressFileOf(home), 'utf8')) as Address;
  } catch {
    return undefined;
  }
}
