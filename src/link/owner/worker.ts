/** The entry of a window's worker thread. Any message from the window asks it to stop. */
import { parentPort, workerData } from 'node:worker_threads';
import { ownOrStandBy } from './stand-by.ts';

const { home, tookOver } = workerData as { home: string; tookOver: boolean };
const controller = new AbortController();
parentPort!.once('message', () => controller.abort());
await ownOrStandBy({ home, tookOver, owner: 'window', signal: controller.signal });
// In a worker this ends only the thread, along with any handle that a library left open.
process.exit(0);
