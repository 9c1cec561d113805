/**
 * One engine per home. The lock is released by the operating system, never by a timeout, so a
 * sleeping laptop can't produce two owners.
 *
 * On Linux the owner listens on the highest-numbered socket in `run/`. A contender that finds that one
 * dead listens under a private name and links it to the next number, which only one can do. Numbers are
 * never reused, because unlinking and rebinding one name lets two contenders both win.
 */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants, linkSync, openSync, readdirSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { codeOf } from '../../schema/errors.ts';

export type Release = () => void;

const EXCLUSIVE_ON_WINDOWS = 0x1000_0000;
const O_EXLOCK = 0x20;

/** Undefined if another process holds it. */
export async function tryLock(folder: string): Promise<Release | undefined> {
  return process.platform === 'linux' ? lockBySocket(folder) : lockByFile(folder);
}

function lockByFile(folder: string): Release | undefined {
  const exclusive = process.platform === 'win32' ? EXCLUSIVE_ON_WINDOWS : O_EXLOCK | constants.O_NONBLOCK;
  try {
    const descriptor = openSync(
      join(folder, 'lock'),
      constants.O_RDWR | constants.O_CREAT | exclusive,
      0o600,
    );
    return () => closeSync(descriptor);
  } catch (error) {
    if (['EAGAIN', 'EWOULDBLOCK', 'EBUSY'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

const numbersIn = (folder: string): number[] =>
  readdirSync(folder)
    .filter((name) => /^\d+$/.test(name))
    .map(Number);

/** Only a refusal proves death: a full backlog means alive, and a missing name means that a newer owner removed it. */
async function isDead(socketPath: string): Promise<boolean> {
  const probe = connect(socketPath);
  try {
    await once(probe, 'connect');
    return false;
  } catch (error) {
    return codeOf(error) === 'ECONNREFUSED';
  } finally {
    probe.destroy();
  }
}

async function lockBySocket(path: string): Promise<Release | undefined> {
  const descriptor = openSync(path, 'r');
  // A long socket path is cut without a word, so the folder is reached through its descriptor.
  const folder = `/proc/self/fd/${descriptor}`;
  const server = createServer((socket) => socket.destroy());
  const release = (): void => {
    server.close();
    closeSync(descriptor);
  };
  try {
    const highest = Math.max(0, ...numbersIn(folder));
    if (highest === 0 || (await isDead(`${folder}/${highest}`))) {
      const privateName = `${folder}/claim-${randomUUID()}`;
      await once(server.listen(privateName), 'listening');
      linkSync(privateName, `${folder}/${highest + 1}`);
      rmSync(privateName);
      const numbers = numbersIn(folder);
      if (Math.max(...numbers) === highest + 1) {
        for (const lower of numbers.filter((number) => number <= highest))
          rmSync(`${folder}/${lower}`, { force: true });
        return release;
      }
    }
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') {
      release();
      throw error;
    }
  }
  release();
  return undefined;
}
