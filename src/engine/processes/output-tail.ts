import { KB } from '../../schema/units.ts';
import type { Mask } from '../secrets/mask.ts';

const LENGTH = 8 * KB;

/** The end of what something prints, with secrets masked. */
export class OutputTail {
  private kept = '';

  constructor(private readonly mask: Mask) {}

  add(text: string): void {
    // Twice the length, so that a secret is still whole when it is masked.
    this.kept = (this.kept + text).slice(-2 * LENGTH);
  }

  get text(): string {
    return this.mask.text(this.kept).slice(-LENGTH).trim();
  }
}
