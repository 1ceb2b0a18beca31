import { useState } from 'preact/hooks';
import { link, type Query } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import { usePages } from '../../lib/use-query.js';
import { count, day } from '../../lib/words.js';
import { Dialog } from '../../parts/dialog.js';
import { Heading } from '../../parts/heading.js';
import { HitRow } from '../../parts/rows.js';
import { Empty, Loaded, More } from '../../parts/states.js';
import { Filters } from './filters.js';
import { findMemories } from './find-memories.js';
import { Surface } from './surface.js';

export function MemoriesPage({ query }: { query: Query }) {
  const { status } = useSession();
  const found = usePages((memory, cursor) => findMemories(memory, query, cursor), query);
  const narrowed = Object.keys(query).length > 0;
  return (
    <>
      <div class="heading-row">
        <Heading title="Memories">
          {status
            ? `${count(status.memories, 'current memory', 'current memories')}, from ${count(status.episodes, 'message')}`
            : '\u00a0'}
        </Heading>
        <Remember />
      </div>
      <Surface />
      <Filters query={query} />
      <Loaded from={found}>
        {(hits) => (
          <section aria-label="Results">
            {query.asOf && !found.busy && (
              <p class="notice">
                What was true on {day(query.asOf)}.{' '}
                <a href={link('memories', undefined, { ...query, asOf: undefined })}>Back to today</a>
              </p>
            )}
            {hits.length === 0 && <Nothing narrowed={narrowed} />}
            <ul class="rows">
              {hits.map((hit) => (
                <HitRow key={hit.type === 'memory' ? hit.memory.id : hit.episode.id} hit={hit} />
              ))}
            </ul>
            <More of={found} />
          </section>
        )}
      </Loaded>
    </>
  );
}

function Nothing({ narrowed }: { narrowed: boolean }) {
  const { status } = useSession();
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
  return (
    <Empty title="Nothing is remembered yet">
      <a href={link('status')}>Import a chat history</a>, or connect an agent with{' '}
      <code>sediment install</code>.
    </Empty>
  );
}

function Remember() {
  const { memory, changed } = useSession();
  const [open, setOpen] = useState(false);
  async function remember(field: (name: string) => string): Promise<void> {
    const { results } = await memory.remember(field('text'));
    changed(results.some(({ action }) => action === 'held') ? 'Held for review.' : 'Remembered.');
  }
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Add a memory
      </button>
      {open && (
        <Dialog title="Add a memory" verb="Remember" onSubmit={remember} onClose={() => setOpen(false)}>
          <label class="field">
            <span>What should be remembered?</span>
            <textarea name="text" rows={3} dir="auto" required />
          </label>
        </Dialog>
      )}
    </>
  );
}
