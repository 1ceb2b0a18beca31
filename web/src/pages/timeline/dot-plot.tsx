import { scaleUtc } from 'd3-scale';
import { useState } from 'preact/hooks';
import { dateAtPrecision } from '../../lib/format.js';
import { link, type Query } from '../../lib/route.js';
import type { ResultOf } from '../../lib/types.js';
import { useWidth } from '../../lib/use-width.js';

export type Dated = ResultOf<'timeline'>['items'][number] & { date: string };

const CELL = 14;
const TALLEST = 14;
const MARGIN = 24;
const AXIS = 30;
const LABEL = 90;
/** The gap between the "Earlier" column and the start of the axis. */
const GAP = 48;
const COLOURS = 4;
const DAY_MS = 86_400_000;

/** One dot for each event, stacked by date and coloured by entity. Screen readers get the list below it instead. */
export function DotPlot({ entries, query, caption }: { entries: Dated[]; query: Query; caption: string }) {
  const [frame, width] = useWidth();
  const [pointed, setPointed] = useState<Dated>();
  const times = entries.map(({ date }) => Date.parse(date));
  const start = firstInlier(times);
  const hasEarlier = times.some((time) => time < start);
  const x = scaleUtc(
    [start - 2 * DAY_MS, Math.max(...times) + 2 * DAY_MS],
    [hasEarlier ? MARGIN + GAP : MARGIN, width - MARGIN],
  );
  // The scale takes the count as a hint, and may give twice as many.
  const room = Math.max(3, Math.floor(width / LABEL));
  const offered = x.ticks(room).filter((tick) => +tick % DAY_MS === 0);
  const ticks = offered.filter((_, index) => index % Math.ceil(offered.length / room) === 0);

  const columns = new Map<number, Dated[]>();
  for (const entry of entries.toReversed()) {
    const time = Date.parse(entry.date);
    const place = time < start ? MARGIN : Math.round(x(time) / CELL) * CELL;
    columns.set(place, [...(columns.get(place) ?? []), entry]);
  }
  const tallest = Math.min(TALLEST, Math.max(2, ...[...columns.values()].map(({ length }) => length)));
  const floor = (tallest + 1.5) * CELL;
  const owners = mostFrequent(entries.flatMap(({ memory }) => memory.entity ?? []));

  return (
    <figure class="chart">
      <div ref={frame}>
        {width > 0 && (
          <svg
            width={width}
            height={floor + AXIS}
            aria-hidden="true"
            onPointerLeave={() => setPointed(undefined)}
          >
            {ticks.map((tick, index) => (
              <g key={+tick} transform={`translate(${x(tick)})`}>
                <line class="rule" y1={0} y2={floor + 5} />
                <text y={floor + 20}>{tickLabel(tick, ticks, index)}</text>
              </g>
            ))}
            {hasEarlier && (
              <text x={MARGIN} y={floor + 20}>
                Earlier
              </text>
            )}
            <line class="axis" x1={hasEarlier ? GAP : 0} x2={width} y1={floor} y2={floor} />
            {[...columns].map(([place, stacked]) => (
              <g key={place} transform={`translate(${place} ${floor})`}>
                {stacked.slice(0, TALLEST).map((entry, index) => (
                  <a
                    key={entry.memory.id}
                    href={link('memories', entry.memory.id)}
                    tabindex={-1}
                    onPointerEnter={() => setPointed(entry)}
                  >
                    <circle
                      class="dot"
                      cy={-(index + 0.7) * CELL}
                      r={CELL / 2 - 1.5}
                      data-series={owners.indexOf(entry.memory.entity ?? '')}
                    />
                  </a>
                ))}
                {stacked.length > TALLEST && (
                  <a
                    href={link('timeline', undefined, {
                      ...query,
                      from: stacked[0]?.date,
                      to: stacked.at(-1)?.date,
                    })}
                    tabindex={-1}
                  >
                    <title>{stacked.length - TALLEST} more. Open these days.</title>
                    <text y={-(TALLEST + 0.4) * CELL}>+</text>
                  </a>
                )}
              </g>
            ))}
          </svg>
        )}
      </div>
      <figcaption>
        <p dir="auto">
          {pointed
            ? `${dateAtPrecision(pointed.date, pointed.memory.precision)}: ${pointed.memory.claim}`
            : caption}
        </p>
        <ul class="legend">
          {owners.map((owner, index) => (
            <li key={owner} data-series={index}>
              {owner}
            </li>
          ))}
        </ul>
      </figcaption>
    </figure>
  );
}

/** The earliest time that is not an outlier. One date years ago would otherwise squeeze the rest into a corner. */
function firstInlier(times: number[]): number {
  const sorted = times.toSorted((one, other) => one - other);
  const [lower = 0, upper = 0] = [0.25, 0.75].map((share) => sorted[Math.floor(sorted.length * share)]);
  return sorted.find((time) => time >= lower - 2 * Math.max(upper - lower, 30 * DAY_MS)) ?? lower;
}

/** Shows only the parts of the date that differ between ticks, and the year when it changes. */
function tickLabel(tick: Date, ticks: Date[], index: number): string {
  const monthly = ticks.every((other) => other.getUTCDate() === 1);
  const yearly = monthly && ticks.every((other) => other.getUTCMonth() === 0);
  return tick.toLocaleDateString('en-GB', {
    timeZone: 'UTC',
    day: monthly ? undefined : 'numeric',
    month: yearly ? undefined : 'short',
    year: ticks[index - 1]?.getUTCFullYear() === tick.getUTCFullYear() ? undefined : 'numeric',
  });
}

function mostFrequent(names: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .sort(([, one], [, other]) => other - one)
    .slice(0, COLOURS)
    .map(([name]) => name);
}
