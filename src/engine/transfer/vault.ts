import type { Services } from '../services.ts';

/** Shorter values, such as "admin", also occur as ordinary words. */
const SHORTEST_SOUGHT = 8;

/** Such as `RELEASE_WATCH_AUTHORIZATION`. */
export function secretNameFor(owner: string, purpose: string): string {
  return (
    `${owner} ${purpose}`
      .toUpperCase()
      .match(/[A-Z\d]+/g)
      ?.join('_') ?? 'SECRET'
  );
}

/** The secrets as they are, and the names that an import or export gives to further ones. It stores nothing. */
export class Vault {
  private constructor(
    private readonly services: Services,
    private readonly values: Map<string, string>,
  ) {}

  static async open(services: Services): Promise<Vault> {
    const values = new Map<string, string>();
    for (const { name } of services.secrets.list()) {
      const value = await services.secrets.read(name);
      if (value !== undefined) values.set(name, value);
    }
    return new Vault(services, values);
  }

  /** Each stored secret that can be sought in text, with its name. */
  sought(): Map<string, string> {
    const long = [...this.values].filter(([, value]) => value.trim().length >= SHORTEST_SOUGHT);
    return new Map(long.map(([name, value]) => [value.trim(), name]));
  }

  /** The first of `NAME`, `NAME_2` and so on that is free, or holds this very value. */
  nameFor(wanted: string, value: string): string {
    for (let number = 1; ; number++) {
      const name = number === 1 ? wanted : `${wanted}_${number}`;
      const isFree = !this.values.has(name) && !this.services.secrets.sourceOf(name);
      if (isFree) this.values.set(name, value);
      if (this.values.get(name) === value) return name;
    }
  }
}
