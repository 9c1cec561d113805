import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKept } from '../../controls/index.ts';
import { moveByKey, ROW_HEIGHT, rowsInView, topShowing, type Viewport } from './row-window.ts';
import { RunRow } from './row.tsx';
import type { History } from './use-history.ts';

/** Older runs are fetched when the view comes this close to the last row. */
const ROWS_AHEAD = 50;

interface TableProps {
  history: History;
  /** Runs of several automations show each one's name. */
  named: boolean;
  onOpen(runId: string): void;
}

export function RunTable({ history, named, onOpen }: TableProps): JSX.Element {
  const { runs } = history;
  const grid = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState<Viewport>({ top: 0, height: innerHeight });
  const [activeId, setActiveId] = useKept('active', '');
  const active = runs.findIndex(({ id }) => id === activeId);
  const { start, end } = rowsInView(viewport, runs.length);

  function measure(): Viewport {
    const { scrollTop, clientHeight, firstElementChild: head } = grid.current!;
    const measured = { top: scrollTop, height: clientHeight - head!.clientHeight };
    setViewport(measured);
    return measured;
  }

  useLayoutEffect(() => {
    // Coming back from a run's page, the row that opened it is in view.
    if (active > 0) grid.current!.scrollTop = topShowing(active, measure());
    const observer = new ResizeObserver(measure);
    observer.observe(grid.current!);
    performance.mark('rows drawn');
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => history.setAtTop(viewport.top < ROW_HEIGHT), [viewport.top < ROW_HEIGHT]);
  useEffect(() => {
    if (end + ROWS_AHEAD > runs.length) history.loadOlder();
  }, [end, runs.length]);

  function open(runId: string): void {
    setActiveId(runId);
    onOpen(runId);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = moveByKey(event.key, active, runs.length, Math.floor(viewport.height / ROW_HEIGHT));
    if (next !== undefined) {
      setActiveId(runs[next]!.id);
      grid.current!.scrollTop = topShowing(next, measure());
    } else if ((event.key === 'Enter' || event.key === ' ') && active >= 0) open(activeId);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={grid}
      class="runs"
      role="grid"
      tabIndex={0}
      aria-label="Runs"
      aria-rowcount={history.complete ? runs.length + 1 : -1}
      aria-activedescendant={active >= start && active < end ? `run-${activeId}` : undefined}
      onScroll={measure}
      onKeyDown={onKeyDown}
      onFocus={() => active < 0 && setActiveId(runs[Math.ceil(viewport.top / ROW_HEIGHT)]?.id ?? '')}
    >
      <div class="run-row head" role="row" aria-rowindex={1}>
        <div role="columnheader">Status</div>
        <div role="columnheader">Result and notice</div>
        <div role="columnheader">Started</div>
        <div role="columnheader" class="finished">
          Finished
        </div>
        <div role="columnheader" class="where">
          Model and computer
        </div>
      </div>
      <div
        role="rowgroup"
        style={{ height: `${runs.length * ROW_HEIGHT}px`, paddingTop: `${start * ROW_HEIGHT}px` }}
      >
        {runs.slice(start, end).map((run, offset) => (
          <RunRow
            key={run.id}
            run={run}
            index={start + offset}
            named={named}
            active={run.id === activeId}
            onOpen={() => open(run.id)}
          />
        ))}
      </div>
    </div>
  );
}
