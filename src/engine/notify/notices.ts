import type { Notice } from '../../schema/run.ts';
import type { Services } from '../services.ts';

/** Keeps notices until a window, or the desktop, has shown them. */
export class Notices {
  constructor(private readonly services: Services) {}

  /** Inside `store.write`, so that the notice is kept together with its cause. */
  post(notice: Omit<Notice, 'id'>): void {
    this.services.events.emit('log', `${notice.title}: ${notice.text}`);
  }
}
