import { Heading } from '../../components/heading.js';
import { MemoryRow } from '../../components/rows.js';
import { Loaded, LoadMore } from '../../components/states.js';
import { link } from '../../lib/route.js';
import type { ResultOf } from '../../lib/types.js';
import { usePages, useQuery } from '../../lib/use-query.js';
import { Aliases } from './aliases.js';
import { describeEntity } from './entity-types.js';
import { Graph } from './graph.js';

export function EntityPage({ id }: { id: string }) {
  const details = useQuery((memory) => memory.entity(id), id);
  return <Loaded from={details}>{(entity) => <Details entity={entity} />}</Loaded>;
}

function Details({ entity }: { entity: ResultOf<'entity'> }) {
  const { name, type, memories, relations, neighbours } = entity;
  const past = memories === 0;
  const mentions = usePages(
    (memory, cursor) => memory.list({ entity: name, all: past, cursor }),
    [name, past],
  );
  return (
    <>
      <Heading title={name}>
        {describeEntity(type, memories)} ·{' '}
        <a href={link('timeline', undefined, { entity: name })}>Timeline</a>
      </Heading>
      <Aliases entity={entity} />
      <Loaded from={mentions}>
        {(items) => (
          <>
            {relations.length + neighbours.length > 0 && <Graph entity={entity} mentions={items} />}
            <section>
              <h2>{past ? 'Past memories' : 'Memories'}</h2>
              <ul class="rows">
                {items.map((item) => (
                  <MemoryRow key={item.id} memory={item} />
                ))}
              </ul>
              <LoadMore of={mentions} />
            </section>
          </>
        )}
      </Loaded>
    </>
  );
}
