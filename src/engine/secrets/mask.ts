import { mapStrings, type Json } from '../../schema/json.ts';
import { spellingsOf } from './spellings.ts';

const MASK = '••••••';
/** Masking anything shorter would garble ordinary text, and so give the secret away. */
const SHORTEST = 4;

/** Hides known secrets in text, also as they look inside a URL or JSON. */
export class Mask {
  private readonly secrets = new Set<string>();
  private readonly forms = new Set<string>();
  private pattern: RegExp | undefined;
  /** The escapes by which JSON could spell a secret otherwise. */
  private escapes = /\\[u/]/;

  add(secret: string): void {
    if (secret.length < SHORTEST || this.secrets.has(secret)) return;
    this.secrets.add(secret);
    for (const form of spellingsOf(secret)) if (form.length >= SHORTEST) this.forms.add(form);
    if (JSON.stringify(secret).includes('\\')) this.escapes = /\\/;
    this.pattern = undefined;
  }

  text(text: string): string {
    return this.forms.size === 0 ? text : text.replace(this.compiled(), MASK);
  }

  /** Gives `value` itself if it holds no secret. */
  json<Value extends Json>(value: Value): Value {
    const masks = this.forms.size > 0 && this.occursIn(value);
    return masks ? (mapStrings(value, (text) => this.text(text)) as Value) : value;
  }

  /** False if no secret is in this JSON or in what it stands for, which saves a walk over its values. */
  mayBeIn(json: string): boolean {
    return this.forms.size > 0 && (this.escapes.test(json) || this.occursIn(json));
  }

  /** Splits streamed text before an ending that could be the start of a secret. */
  splitSafely(text: string): [safe: string, held: string] {
    const masked = this.text(text);
    let cut = masked.length;
    for (const form of this.forms) {
      let start = masked.indexOf(form[0]!, Math.max(0, masked.length - form.length + 1));
      while (start >= 0 && !form.startsWith(masked.slice(start))) start = masked.indexOf(form[0]!, start + 1);
      if (start >= 0) cut = Math.min(cut, start);
    }
    return [masked.slice(0, cut), masked.slice(cut)];
  }

  private occursIn(value: Json | undefined): boolean {
    if (typeof value === 'string') return value.search(this.compiled()) >= 0;
    return (
      typeof value === 'object' && value !== null && Object.values(value).some((item) => this.occursIn(item))
    );
  }

  private compiled(): RegExp {
    return (this.pattern ??= new RegExp(
      [...this.forms]
        .toSorted((a, b) => b.length - a.length)
        .map((form) => form.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
        .join('|'),
      'g',
    ));
  }
}
