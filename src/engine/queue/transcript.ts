import type { Json } from '../../schema/json.ts';
import type { Entry, EntryBody, Run } from '../../schema/run.ts';
import { formatSize, KB, MB } from '../../schema/units.ts';
import type { Cancel } from '../clock.ts';
import type { Services } from '../services.ts';
import { INLINE_PART, parseEntries } from '../store/run-parts.ts';

/** Of what a run prints, this much is kept in its transcript. */
export const OUTPUT_LIMIT = 2 * MB;
const SPILL_AT = 64 * KB;
const SPILL_AFTER = 500;

type Body = EntryBody & { step?: string };
type Streamed = Extract<Body, { type: 'output' | 'delta' }>;

/** One attempt's entries. They go out live, and to a file unless the run ends first with few of them. */
export class Transcript {
  private unwritten = '';
  private unsynced = false;
  private closed = false;
  private outputLength = 0;
  /** For each stream, an ending that may turn out to be the start of a secret. */
  private readonly heldBack = new Map<string, Streamed>();
  private cancelSpill: Cancel | undefined;
  /** The deltas of the answer that is coming, as one. They are never stored: its message will be. */
  private answerSoFar: Extract<Entry, { type: 'delta' }> | undefined;

  constructor(
    private readonly services: Services,
    private readonly run: Run,
  ) {}

  add(body: Body): void {
    if (body.type === 'output' || body.type === 'delta') return this.addStreamed(body);
    this.releaseHeldBack();
    this.record(this.services.secrets.mask.json(body as Json) as Body);
  }

  /** The entries that the store does not have yet. */
  pending(): Entry[] {
    return parseEntries(this.unwritten).concat(this.answerSoFar ?? []);
  }

  /** Puts all entries so far on disk. */
  sync(): void {
    if (this.unwritten || this.unsynced) this.spill(true);
  }

  /** Inside the transaction that ends the attempt, which may have to be repeated. Gives the bytes kept inline. */
  close(runIsOver: boolean): number {
    this.releaseHeldBack();
    this.closed = true;
    this.cancelSpill?.();
    const inline = runIsOver && !this.unsynced && this.unwritten.length <= INLINE_PART;
    if (!inline) this.sync();
    else if (this.unwritten) this.services.runs.parts.putLastEntries(this.run, this.unwritten);
    return this.unwritten.length;
  }

  /** For an engine that is stopping: keeps what there is, if the disk takes it. */
  suspend(): void {
    this.closed = true;
    if (this.unwritten) this.trySpill();
  }

  private addStreamed(body: Streamed): void {
    if (body.type === 'output' && this.outputLength > OUTPUT_LIMIT) return;
    const stream = `${body.type === 'output' ? body.stream : body.type} ${body.step}`;
    const [text, held] = this.services.secrets.mask.splitSafely(
      (this.heldBack.get(stream)?.text ?? '') + body.text,
    );
    if (held) this.heldBack.set(stream, { ...body, text: held });
    else this.heldBack.delete(stream);
    if (text) this.record({ ...body, text });
    if (body.type === 'output' && (this.outputLength += text.length) > OUTPUT_LIMIT) {
      this.heldBack.clear();
      this.record({
        type: 'note',
        text: `Output past ${formatSize(OUTPUT_LIMIT)} is not kept`,
        step: body.step,
      });
    }
  }

  private releaseHeldBack(): void {
    for (const body of this.heldBack.values()) this.record(body);
    this.heldBack.clear();
  }

  private record(body: Body): void {
    if (this.closed) return;
    const entry: Entry = { ...body, at: this.services.clock.now() };
    this.services.events.emit('entry', this.run.id, entry);
    if (entry.type === 'delta') {
      this.answerSoFar = { ...entry, text: (this.answerSoFar?.text ?? '') + entry.text };
      return;
    }
    this.answerSoFar = undefined;
    this.unwritten += `${JSON.stringify(entry)}\n`;
    if (this.unwritten.length > SPILL_AT) this.trySpill();
    else this.cancelSpill ??= this.services.clock.after(SPILL_AFTER, () => this.trySpill());
  }

  private trySpill(): void {
    try {
      this.spill(false);
    } catch (error) {
      this.services.report(error);
    }
  }

  private spill(sync: boolean): void {
    this.cancelSpill?.();
    this.cancelSpill = undefined;
    this.services.runs.parts.appendEntries(this.run, this.unwritten, sync);
    this.unwritten = '';
    this.unsynced = !sync;
  }
}
