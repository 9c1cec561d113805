import { HOME_SCOPE } from '../../schema/identity.ts';
import type { TriggerSettings } from '../../schema/kinds.ts';
import type { EditorEvent } from '../../schema/rpc/window.ts';
import type { Values } from '../../schema/template.ts';
import { SECOND } from '../../schema/units.ts';
import type { Cancel } from '../clock.ts';
import { lowerFor, type LoopCounts } from '../queue/loops.ts';
import { emitOrRecord } from './follow-runs.ts';
import type { Trigger, TriggerContext, TriggerModule } from './trigger.ts';

const STORE_RETRY = 5 * SECOND;
/** Windows that hold the same repository each report a move of its head, and not all at once. */
const ECHO = 60 * SECOND;

/** Events that wait to settle. They are stored, since the window that sent them may be about to close. */
interface Settling {
  event: EditorEvent;
  counts: LoopCounts;
}

const union = (a: string[] = [], b: string[] = []): string[] => [...new Set([...a, ...b])];

function merge(earlier: EditorEvent | undefined, later: EditorEvent): EditorEvent {
  const paths = later.event === 'file_saved' && later.path ? [later.path] : later.changed_paths;
  return {
    ...later,
    old_head: earlier?.old_head ?? later.old_head,
    changed_paths: (earlier?.changed_paths ?? paths) && union(earlier?.changed_paths, paths),
    errors: later.errors && union(earlier?.errors, later.errors),
  };
}

function valuesOf({ event, ...editor }: EditorEvent): Values {
  const text = {
    file_saved: `Saved ${editor.changed_paths?.join(', ')}`,
    task_ended: `The task ${editor.task} ended with exit code ${editor.exit_code}`,
    git_commit: `Committed ${editor.new_head}`,
    git_head_changed: `The head moved from ${editor.old_head} to ${editor.new_head}`,
    errors_appeared: editor.errors?.join('\n'),
  }[event];
  return { editor, text };
}

function start(settings: TriggerSettings<'editor'>, context: TriggerContext): Trigger {
  const { services, automation, state, signal } = context;
  const timers = new Map<string, Cancel>();
  const lastMoves = new Map<string, { head: string; at: number }>();

  function settleIn(name: string, delay: number): void {
    timers.get(name)?.();
    if (!signal.aborted)
      timers.set(
        name,
        services.clock.after(delay, () => fire(name)),
      );
  }

  function fire(name: string): void {
    timers.delete(name);
    context
      .commit((intake) => {
        const settled = state.get<Settling>(`settling/${name}`);
        state.delete(`settling/${name}`);
        if (settled?.event.event === settings.event)
          emitOrRecord(intake, { values: valuesOf(settled.event), counts: settled.counts });
      })
      .catch(() => settleIn(name, STORE_RETRY));
  }

  function isEcho(name: string, head: string | undefined): boolean {
    if (head === undefined) return false;
    const last = lastMoves.get(name);
    lastMoves.set(name, { head, at: services.clock.now() });
    return last?.head === head && services.clock.now() - last.at < ECHO;
  }

  function onEvent(event: EditorEvent): void {
    if (
      event.event !== settings.event ||
      (automation.scope !== HOME_SCOPE && event.folder !== automation.scope)
    )
      return;
    // Events settle together only where one run can speak for them all.
    const name = JSON.stringify([event.folder, event.task, event.exit_code, event.new_head && event.path]);
    if (isEcho(name, event.new_head)) return;
    const counts = services.queue.recent.inherited();
    context
      .commit(() => {
        const earlier = state.get<Settling>(`settling/${name}`);
        state.set(`settling/${name}`, {
          event: merge(earlier?.event, event),
          counts: lowerFor(automation.key, earlier?.counts, counts),
        });
      })
      .catch(services.report);
    settleIn(name, settings.settle);
  }

  services.events.on('editorEvent', onEvent);
  signal.addEventListener('abort', () => {
    services.events.off('editorEvent', onEvent);
    for (const cancel of timers.values()) cancel();
  });
  if (context.news === 'enabled') services.store.writeSoon(() => state.clear('settling/'));
  for (const [name] of state.entries('settling/')) settleIn(name, settings.settle);
  return {};
}

export const trigger: TriggerModule<TriggerSettings<'editor'>> = { start };
