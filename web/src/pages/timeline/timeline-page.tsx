import type { SubjectMemory } from 'sediment-memory/client';
import { completeName } from '../../lib/complete-name.js';
import { amendQuery, link, type Query } from '../../lib/route.js';
import { usePages } from '../../lib/use-query.js';
import { count, month } from '../../lib/words.js';
import { EntityField } from '../../parts/entity-field.js';
import { Typed } from '../../parts/fields.js';
import { Heading } from '../../parts/heading.js';
import { MemoryRow } from '../../parts/rows.js';
import { Empty, Loaded, More } from '../../parts/states.js';
import { type Dated, DotPlot } from './dot-plot.js';

const PAGE = 300;

/** A speaker's day begins up to this long before or after UTC's. */
const WIDEST_OFFSET_MS = 14 * 3_600_000;
const DAY_MS = 86_400_000;

/** The events of these days, on their speakers' calendars, as the page shows them. */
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
        <Typed type="date" label="From" value={from} onChange={(value) => amendQuery({ from: value })} />
        <Typed type="date" label="To" value={to} onChange={(value) => amendQuery({ to: value })} />
        {narrowed && <a href={link('timeline')}>Show everything</a>}
      </search>
      <Loaded from={timeline}>
        {(entries) => {
          if (entries.length === 0) {
            if (timeline.more) return <More of={timeline} label="Show earlier" />;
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
              <More of={timeline} label="Show earlier" />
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
