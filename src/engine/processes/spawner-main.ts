/** The spawner's process. It ends with its input, and so with its engine. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Lines } from '../../schema/lines.ts';
import { asRunError } from '../run-error.ts';
import { spawnHeard } from './spawn.ts';
import { READY, type News, type Report, type Request } from './spawner-messages.ts';

const STDOUT = 1;
let unsent = '';

/** The write blocks, so a program that prints faster than the engine reads is slowed, not kept in memory. */
function report(message: Report): void {
  if (!unsent) {
    setImmediate(() => {
      writeFileSync(STDOUT, unsent);
      unsent = '';
    });
  }
  unsent += `${JSON.stringify(message)}\n`;
}

async function serve({ id, launch, stdin }: Request): Promise<void> {
  const tell = (news: News): void => report({ id, ...news });
  try {
    const child = await spawnHeard(launch, stdin, (stream, text) => tell({ type: 'output', stream, text }));
    const closed = once(child.process, 'close');
    tell({ type: 'started', pid: child.pid });
    tell({ type: 'exited', exit: await child.exited });
    tell({ type: 'over', ...(await child.over) });
    await closed;
    tell({ type: 'closed' });
  } catch (error) {
    const { reason, message, details } = asRunError(error);
    tell({ type: 'failed', reason, message, details });
  }
}

const waiting: Request[] = [];

/** One to a turn, so that the engine hears of those that are over, and works meanwhile. */
function serveNext(): void {
  void serve(waiting.shift()!);
  if (waiting.length > 0) setImmediate(serveNext);
}

const lines = new Lines();
process.stdin
  .setEncoding('utf8')
  .on('data', (text: string) => {
    for (const line of lines.take(text)) if (waiting.push(JSON.parse(line)) === 1) setImmediate(serveNext);
  })
  .on('end', () => process.exit());
writeFileSync(STDOUT, `\n${READY}\n`);
