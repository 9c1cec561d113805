import { crc32 } from 'node:zlib';
import type { State } from '../../store/state.ts';

/** Stored in shards, so a large tree loads in few rows and one change rewrites little. */
const SHARDS = 256;

const shardOf = (path: string): number => crc32(path) % SHARDS;

/** The size and modification time of each file, as the last run was told of them. */
export class Fingerprints {
  private readonly shards = new Map<number, Map<string, string>>();

  constructor(private readonly state: State) {
    for (const [shard, files] of state.entries<[string, string][]>('files/'))
      this.shards.set(Number(shard), new Map(files));
  }

  get size(): number {
    return [...this.shards.values()].reduce((sum, files) => sum + files.size, 0);
  }

  get(path: string): string | undefined {
    return this.shards.get(shardOf(path))?.get(path);
  }

  *paths(): Iterable<string> {
    for (const files of this.shards.values()) yield* files.keys();
  }

  /** Inside a transaction; if that fails, this object is stale and must be read again. Undefined removes. */
  update(changes: Iterable<[path: string, fingerprint: string | undefined]>): void {
    const touched = new Set<number>();
    for (const [path, fingerprint] of changes) {
      const shard = shardOf(path);
      if (!this.shards.has(shard)) this.shards.set(shard, new Map());
      if (fingerprint === undefined) this.shards.get(shard)!.delete(path);
      else this.shards.get(shard)!.set(path, fingerprint);
      touched.add(shard);
    }
    for (const shard of touched) this.state.set(`files/${shard}`, [...this.shards.get(shard)!]);
  }
}
