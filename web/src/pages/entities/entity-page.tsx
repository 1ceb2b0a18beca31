import { link } from '../../lib/route.js';
import { usePages, useQuery } from '../../lib/use-query.js';
import { count } from '../../lib/words.js';
import { Heading } from '../../parts/heading.js';
import { MemoryRow } from '../../parts/rows.js';
import { Loaded, More } from '../../parts/states.js';
import { ENTITY_TYPES } from './entity-types.js';
import { Graph } from './graph.js';

export function EntityPage({ id }: { id: string }) {
  const details = useQuery((memory) => memory.entity(id), id);
  return (
    <Loaded from={details}>
      {(entity) => (
        <>
          <Heading title={entity.name}>
            {ENTITY_TYPES[entity.type].label} · {count(entity.memories, 'memory', 'memories')}
            {entity.aliases.length > 0 && ` · also ${entity.aliases.join(', ')}`} ·{' '}
            <a href={link('timeline', undefined, { entity: entity.name })}>Timeline</a>
          </Heading>
          {entity.relations.length + entity.neighbours.length > 0 && <Graph entity={entity} />}
          <Mentions name={entity.name} />
        </>
      )}
    </Loaded>
  );
}

function Mentions({ name }: { name: string }) {
  const mentions = usePages((memory, cursor) => memory.list({ entity: name, cursor, limit: 50 }), name);
  return (
    <section>
      <h2>Memories</h2>
      <Loaded from={mentions}>
        {(items) => (
          <ul class="rows">
            {items.map((item) => (
              <MemoryRow key={item.id} memory={item} />
            ))}
          </ul>
        )}
      </Loaded>
      <More of={mentions} />
    </section>
  );
}
