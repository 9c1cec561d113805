import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { makePrivateFolder, PRIVATE_FILE } from '../../engine/disk.ts';
import type { Engine, EngineOptions } from '../../engine/engine.ts';
import { build } from '../../schema/build.ts';
import { fileFaultOf, UserError } from '../../schema/errors.ts';
import type { ClientApi } from '../../schema/rpc/engine.ts';
import { SECOND } from '../../schema/units.ts';
import { Channel } from '../channel.ts';
import { greetClient, type Peer } from '../handshake.ts';
import { addressFileOf, readAddress } from '../home.ts';
import { rpcOver } from '../../schema/rpc/calls.ts';
import { isNewer } from '../version.ts';
import { tryLock, type Release } from './lock.ts';

const LONGEST_SOCKET_PATH = 100;
const GREETING_DEADLINE = 10 * SECOND;
const IDLE_POLL = 100;

function newSocketPath(home: string): string {
  const name = `unprompted-${randomUUID().slice(0, 13)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  const fits = (path: string): boolean => Buffer.byteLength(path) <= LONGEST_SOCKET_PATH;
  return [join(home, 'run', name), join(tmpdir(), name)].find(fits) ?? join('/tmp', name);
}

/** A newer version goes first; of two alike, the service. */
export function outranks(contender: Peer, owner: Peer): boolean {
  if (!contender.owner || contender.owner === 'brief') return false;
  if (contender.version === owner.version) return contender.owner === 'service' && owner.owner !== 'service';
  return isNewer(contender.version, owner.version);
}

function runFolderOf(home: string): string {
  try {
    return makePrivateFolder(join(home, 'run'));
  } catch (error) {
    throw new UserError(`${home} can't be the home: ${fileFaultOf(error)}. Check UNPROMPTED_HOME`);
  }
}

/** The lock, the engine behind it, and the socket where its clients reach it. */
export class Host {
  readonly closed: Promise<void>;
  private readonly channels = new Map<Channel, Peer | undefined>();
  private readonly server: Server = createServer();
  private readonly handoverCheck = setInterval(() => this.handOverIfOutranked(), IDLE_POLL * 5).unref();
  private closing: Promise<void> | undefined;
  private markClosed!: () => void;

  private constructor(
    readonly engine: Engine,
    private readonly release: Release,
  ) {
    this.closed = new Promise((resolve) => (this.markClosed = resolve));
  }

  /** Undefined if another process owns the home. */
  static async tryStart(options: EngineOptions): Promise<Host | undefined> {
    const release = await tryLock(runFolderOf(options.home));
    if (!release) return undefined;
    let host: Host | undefined;
    try {
      if (process.platform !== 'win32') chmodSync(options.home, 0o700);
      const { Engine } = await import('../../engine/engine.ts');
      host = new Host(await Engine.start(options), release);
      await host.listen(options.home);
      return host;
    } catch (error) {
      if (host) await host.close();
      else release();
      throw error;
    }
  }

  /** Serves one client that must prove `token`. */
  async accept(socket: Duplex, token: string): Promise<void> {
    const channel = new Channel(socket);
    this.channels.set(channel, undefined);
    void channel.closed.then(() => this.channels.delete(channel));
    const deadline = setTimeout(() => socket.destroy(), GREETING_DEADLINE).unref();
    const peer = await greetClient(channel, token, this.engine.services.owner).catch(() => undefined);
    clearTimeout(deadline);
    if (!peer || this.closing || !this.channels.has(channel)) return channel.close();
    this.channels.set(channel, peer);
    const local = {};
    const session = this.engine.connect(rpcOver<ClientApi>(channel, local, ['updated', 'entries']));
    Object.assign(local, session.api);
    await channel.closed;
    session.close();
  }

  /** For a brief owner: others' commands are seen through, but one that only listens is not waited for. */
  async closeWhenDone(): Promise<void> {
    const patience = Date.now() + 2 * SECOND;
    const hasGuests = (): boolean =>
      Date.now() < patience && [...this.channels.values()].some((peer) => !peer?.owner);
    while (!this.closing && (!this.engine.idle || hasGuests()))
      await new Promise((resolve) => setTimeout(resolve, 5));
    await this.close();
  }

  close(): Promise<void> {
    return (this.closing ??= (async () => {
      clearInterval(this.handoverCheck);
      this.server.close();
      try {
        await this.engine.stop();
      } finally {
        // The lock goes first, so that those who stand by find it free.
        this.release();
        for (const channel of this.channels.keys()) channel.close();
        this.markClosed();
      }
    })());
  }

  async listen(home: string): Promise<void> {
    const stale = readAddress(home)?.socket;
    if (stale && process.platform !== 'win32' && /\/unprompted-[\w-]+$/.test(stale))
      rmSync(stale, { force: true });
    const address = { socket: newSocketPath(home), token: randomBytes(32).toString('hex') };
    this.server.on('connection', (socket) => void this.accept(socket, address.token));
    await once(this.server.listen(address.socket), 'listening');
    // Written in place: Windows can't rename over a file that a client is reading, and half of one reads as none.
    writeFileSync(addressFileOf(home), JSON.stringify(address), { mode: PRIVATE_FILE });
  }

  private handOverIfOutranked(): void {
    const self = { version: build.version, owner: this.engine.services.owner };
    if (self.owner === 'brief' || ![...this.channels.values()].some((peer) => peer && outranks(peer, self)))
      return;
    if (this.engine.idle) void this.close();
  }
}
