import type { Entry, Run } from '../schema/run.ts';
import { printValue } from '../schema/template.ts';
import { formatDuration, SECOND } from '../schema/units.ts';
import { inert, paint, print, printNote } from './output.ts';
import { remarkOf } from './run-words.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\u001B[K';

/** Prints a run's output and answers on standard output, and what it is doing on standard error. */
export class EntryPrinter {
  private printed = '';
  private streaming = false;
  private midLine = false;

  get atLineStart(): boolean {
    return !this.midLine;
  }

  add(entry: Entry): void {
    if (entry.type === 'output' || entry.type === 'delta') {
      this.streaming = entry.type === 'delta';
      return this.write(
        entry.text,
        entry.type === 'output' && entry.stream === 'stderr' ? process.stderr : process.stdout,
      );
    }
    if (entry.type === 'message' && entry.role === 'assistant' && !this.streaming)
      this.write(entry.text, process.stdout);
    this.streaming = false;
    this.endLine();
    const remark = remarkOf(entry);
    if (remark !== undefined) printNote(remark, 'dim');
  }

  /** Prints the result, unless it is what was streamed. */
  end(run: Run): void {
    this.endLine();
    const result = printValue(run.result);
    if (result && !this.printed.trimEnd().endsWith(result.slice(-200))) print(inert(result));
  }

  private endLine(): void {
    if (this.midLine && (process.stdout.isTTY || !this.printed.endsWith('\n'))) process.stdout.write('\n');
    this.midLine = false;
  }

  private write(text: string, stream: NodeJS.WriteStream): void {
    if (!text) return;
    stream.write(stream.isTTY ? inert(text) : text);
    if (stream === process.stdout) this.printed = (this.printed + text).slice(-1000);
    if (stream === process.stdout || stream.isTTY) this.midLine = !text.endsWith('\n');
  }
}

export function showProgress(printer: EntryPrinter): { clear(): void; stop(): void } {
  const began = Date.now();
  let frame = 0;
  let shown = false;
  const clear = (): void => {
    if (shown) process.stderr.write(CLEAR_LINE);
    shown = false;
  };
  const timer = setInterval(() => {
    if (!process.stderr.isTTY || !printer.atLineStart) return;
    const elapsed = formatDuration(Math.floor((Date.now() - began) / SECOND) * SECOND);
    process.stderr.write(
      CLEAR_LINE +
        paint('dim', `${SPINNER[frame++ % SPINNER.length]} ${elapsed}, Ctrl+C stops the run`, process.stderr),
    );
    shown = true;
  }, 100);
  return {
    clear,
    stop() {
      clearInterval(timer);
      clear();
    },
  };
}
