import { MINUTE, SECOND } from '../../../schema/units.ts';

/** Admits so many deliveries in any minute. They are counted by the second, so memory is flat at any limit. */
export class Allowance {
  private seconds: { start: number; count: number }[] = [];
  private used = 0;

  constructor(private readonly limit: number) {}

  /** Seconds until there is room; 0 if there is now. */
  wait(now: number): number {
    if ((this.seconds.at(-1)?.start ?? now) > now) {
      // The clock was set back.
      this.seconds = [];
      this.used = 0;
    }
    while (this.seconds[0] && this.seconds[0].start + MINUTE <= now) this.used -= this.seconds.shift()!.count;
    return this.used < this.limit ? 0 : Math.ceil((this.seconds[0]!.start + MINUTE - now) / SECOND);
  }

  use(now: number): void {
    const last = this.seconds.at(-1);
    if (last && now - last.start < SECOND) last.count++;
    else this.seconds.push({ start: now, count: 1 });
    this.used++;
  }
}
