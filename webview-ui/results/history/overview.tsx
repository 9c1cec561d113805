import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RunStatus } from '../../../src/schema/run.ts';
import { STATUS_LABELS } from '../../../src/schema/status-labels.ts';
import type { NamedRun } from '../../../src/schema/webview/results.ts';
import { formatNumber, fullTime, shortTime, statusLabel, timeOf } from '../text/format.ts';
import { heightsOf, seriesOf, type Series } from './series.ts';

const RECENT = 40;
/** A few bars keep their width instead of filling the chart. */
const FEWEST_SLOTS = 20;
const HEIGHT = 40;

interface Opens {
  onOpen(runId: string): void;
}

/** Pictures of the newest runs. The table below says the same in words, and takes the keyboard. */
export function Overview(props: Opens & { runs: NamedRun[]; charts: boolean }): JSX.Element | null {
  const recent = props.runs.slice(0, RECENT);
  if (recent.length === 0) return null;
  return (
    <section class="overview" aria-label="Recent runs">
      <Strip runs={recent} onOpen={props.onOpen} />
      {props.charts &&
        seriesOf(recent).map((series) => <Chart key={series.title} series={series} onOpen={props.onOpen} />)}
    </section>
  );
}

function Strip({ runs, onOpen }: Opens & { runs: NamedRun[] }): JSX.Element {
  const counts = new Map<RunStatus, number>();
  for (const { status, count } of runs) counts.set(status, (counts.get(status) ?? 0) + count);
  const tally = (['ran', 'failed', 'skipped', 'stopped', 'running', 'queued'] as const)
    .filter((status) => counts.has(status))
    .map((status) => `${formatNumber(counts.get(status)!)} ${STATUS_LABELS[status].toLowerCase()}`)
    .join(', ');
  return (
    <figure class="outcomes">
      <figcaption>
        <strong>Recent outcomes</strong>
        <span class="muted">{tally}</span>
      </figcaption>
      <div class="strip" role="img" aria-label={`Recent outcomes: ${tally}`}>
        {runs.toReversed().map((run) => (
          <span
            key={run.id}
            class={`is-${run.status}`}
            title={`${statusLabel(run)}: ${run.name}, ${fullTime(timeOf(run))}`}
            onClick={() => onOpen(run.id)}
          />
        ))}
      </div>
    </figure>
  );
}

function Chart({ series, onOpen }: Opens & { series: Series }): JSX.Element {
  const { title, shape, points, format } = series;
  const [pointedAt, setPointedAt] = useState<string>();
  const slots = shape === 'bars' ? Math.max(FEWEST_SLOTS, points.length) : points.length;
  const tops = heightsOf(series).map((height) => (HEIGHT - 2) * (1 - height) + 1);
  const line = tops.map((top, index) => `${index + 0.5},${top}`).join(' ');
  const values = points.map(({ value }) => value);
  const range = `${format(Math.min(...values))} to ${format(Math.max(...values))}`;
  const pointed = points.find(({ run }) => run.id === pointedAt);
  const latest = format(values.at(-1)!);
  return (
    <figure class="chart">
      <figcaption>
        <span class="muted">{title}</span>
        <strong>{pointed ? format(pointed.value) : latest}</strong>
      </figcaption>
      <svg
        role="img"
        aria-label={`${title}: ${range}, latest ${latest}`}
        viewBox={`0 0 ${slots} ${HEIGHT}`}
        preserveAspectRatio="none"
        onMouseLeave={() => setPointedAt(undefined)}
      >
        {shape === 'line' && <polygon points={`0.5,${HEIGHT} ${line} ${slots - 0.5},${HEIGHT}`} />}
        {shape === 'line' && <polyline points={line} />}
        {points.map(({ run }, index) => (
          <g key={run.id} onMouseEnter={() => setPointedAt(run.id)} onClick={() => onOpen(run.id)}>
            <rect class="slot" x={index} width={1} height={HEIGHT} />
            {shape === 'bars' && (
              <rect
                class={`bar is-${run.status}`}
                x={index + 0.15}
                y={tops[index]}
                width={0.7}
                height={HEIGHT}
              />
            )}
          </g>
        ))}
      </svg>
      <small class="muted">{pointed ? shortTime(timeOf(pointed.run)) : range}</small>
    </figure>
  );
}
