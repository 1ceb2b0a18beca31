import type { SubjectMemory } from 'sediment-memory/client';
import { DebouncedInput, EntityField } from '../../components/fields.js';
import { Heading } from '../../components/heading.js';
import { MemoryRow } from '../../components/rows.js';
import { Empty, Loaded, LoadMore } from '../../components/states.js';
import { completeName } from '../../lib/complete-name.js';
import { count, month } from '../../lib/format.js';
import { link, type Query, updateQuery } from '../../lib/route.js';
import { usePages } from '../../lib/use-query.js';
import { type Dated, DotPlot } from './dot-plot.js';

const PAGE = 300;

/** The largest offset of any time zone from UTC. */
const WIDEST_OFFSET_MS = 14 * 3_600_000;
const DAY_MS = 86_400_000;

/**
 * Loads the events in a range of the speakers' local dates. The server filters by instant, so this asks for a
 * wider range and then filters by date.
 */
async function loadEvents(memory: SubjectMemory, { entity, from, to }: Query, cursor?: string) {
  const { items, nextCursor } = await memory.timeline({
    entity: await completeName(memory, entity),
    after: from ? new Date(Date.parse(from) - WIDEST_OFFSET_MS) : undefined,
    before: to ? new Date(Date.parse(to) + DAY_MS + WIDEST_OFFSET_MS) : undefined,
    cursor,
    limit: PAGE,
  });
  const isInRange = (date: string) => date >= (from ?? date) && date <= (to ?? date);
  return {
    items: items.filter((entry): entry is Dated => entry.date !== null && isInRange(entry.date)),
    nextCursor,
  };
}

export function TimelinePage({ query }: { query: Query }) {
  const { entity, from, to } = query;
  const timeline = usePages((memory, cursor) => loadEvents(memory, query, cursor), query);
  const narrowed = Boolean(entity ?? from ?? to);
  return (
    <>
      <Heading title="Timeline">What happened, and what changed, by when it did.</Heading>
      <search class="filters few">
        <EntityField value={entity} />
        <DebouncedInput
          type="date"
          label="From"
          value={from}
          onChange={(value) => updateQuery({ from: value })}
        />
        <DebouncedInput type="date" label="To" value={to} onChange={(value) => updateQuery({ to: value })} />
        {narrowed && <a href={link('timeline')}>Show everything</a>}
      </search>
      <Loaded from={timeline}>
        {(entries) => {
          if (entries.length === 0) {
            if (timeline.more) return <LoadMore of={timeline} label="Show earlier" />;
            return (
              <Empty title={narrowed ? 'No event matches' : 'No events yet'}>
                Events appear when a message says that something happened.
              </Empty>
            );
          }
          return (
            <>
              <DotPlot
                entries={entries}
                query={query}
                caption={`${timeline.more ? 'The latest ' : ''}${count(entries.length, 'event')}. Each dot opens its memory.`}
              />
              {byMonth(entries).map(([name, ofMonth]) => (
                <section key={name}>
                  <h2>{name}</h2>
                  <ul class="rows">
                    {ofMonth.map(({ memory }) => (
                      <MemoryRow key={memory.id} memory={memory} />
                    ))}
                  </ul>
                </section>
              ))}
              <LoadMore of={timeline} label="Show earlier" />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function byMonth(entries: Dated[]): [string, Dated[]][] {
  const months = new Map<string, Dated[]>();
  for (const entry of entries) {
    const name =
      entry.memory.precision === 'year' ? `Some time in ${entry.date.slice(0, 4)}` : month(entry.date);
    months.set(name, [...(months.get(name) ?? []), entry]);
  }
  return [...months];
}
