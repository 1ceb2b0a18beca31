import { useState } from 'preact/hooks';
import { Heading } from '../../components/heading.js';
import { HitRow, idOfHit } from '../../components/rows.js';
import { Empty, ErrorMessage, Loaded, LoadMore } from '../../components/states.js';
import { count, day } from '../../lib/format.js';
import { link, type Query } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Memory } from '../../lib/types.js';
import { usePages, useQuery } from '../../lib/use-query.js';
import { AddDialog } from '../../repairs/wording-dialogs.js';
import { Filters } from './filters.js';
import { findMemories, findRelated } from './find-memories.js';
import { MemoryList } from './memory-list.js';
import { Surface } from './surface.js';

export function MemoriesPage({ query }: { query: Query }) {
  const { status, writes, canWrite } = useSession();
  const [adding, setAdding] = useState(false);
  const found = usePages((memory, cursor) => findMemories(memory, query, { cursor }), query);
  const shown = found.data?.filter(({ id }) => !writes.pendingFor(id, found.loadedAt)?.hidesRecords) ?? [];
  return (
    <>
      <div class="heading-row">
        <Heading title="Memories">
          {status
            ? `${count(status.memories, 'current memory', 'current memories')}, from ${count(status.episodes, 'message')}`
            : '\u00a0'}
        </Heading>
        {canWrite && (
          <button type="button" onClick={() => setAdding(true)}>
            Add a memory
          </button>
        )}
      </div>
      {adding && <AddDialog onClose={() => setAdding(false)} />}
      <Surface />
      <Filters query={query} />
      <Loaded from={found}>
        {(matches) => (
          <>
            <section aria-label="Results">
              {query.asOf && !found.busy && (
                <p class="notice">
                  What was true {query.state ? 'by' : 'on'} {day(query.asOf)}.{' '}
                  <a href={link('memories', undefined, { ...query, asOf: undefined })}>Back to today</a>
                </p>
              )}
              {shown.length > 0 ? (
                <MemoryList key={JSON.stringify(query)} query={query} shown={shown} partial={!!found.more} />
              ) : (
                !found.more && <Nothing narrowed={Object.keys(query).length > 0} />
              )}
              <LoadMore of={found} />
            </section>
            {query.q && <Related query={query} matches={matches} />}
          </>
        )}
      </Loaded>
    </>
  );
}

/** Recall's hits are listed apart from the matches, because recall returns its best hits even if they are poor. */
function Related({ query, matches }: { query: Query; matches: Memory[] }) {
  const { data, error, retry } = useQuery((memory) => findRelated(memory, query), [query.q, query.asOf]);
  const hits = data?.filter((hit) => !matches.some(({ id }) => id === idOfHit(hit))) ?? [];
  if (hits.length === 0) return <ErrorMessage error={error} retry={retry} />;
  return (
    <details class="related" open={matches.length === 0}>
      <summary>Messages and other memories that may be related ({hits.length})</summary>
      <ul class="rows">
        {hits.map((hit) => (
          <HitRow key={idOfHit(hit)} hit={hit} />
        ))}
      </ul>
    </details>
  );
}

function Nothing({ narrowed }: { narrowed: boolean }) {
  const { status, canWrite } = useSession();
  if (narrowed)
    return (
      <Empty title="Nothing matches">
        Try other words, or <a href={link('memories')}>clear the search and filters</a>.
      </Empty>
    );
  if (status?.pendingEpisodes) {
    return (
      <Empty title="The messages are waiting to be read">
        They can be searched already. <a href={link('status')}>See how the reading is going</a>.
      </Empty>
    );
  }
  if (!canWrite) return <Empty title="Nothing is remembered yet" />;
  return (
    <Empty title="Nothing is remembered yet">
      <a href={link('status')}>Import a chat history</a>, or connect an agent with{' '}
      <code>sediment install</code>.
    </Empty>
  );
}
