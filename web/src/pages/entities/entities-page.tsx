import { DebouncedInput, Select } from '../../components/fields.js';
import { Heading } from '../../components/heading.js';
import { Empty, Loaded, LoadMore } from '../../components/states.js';
import { link, type Query, updateQuery } from '../../lib/route.js';
import { usePages } from '../../lib/use-query.js';
import { describeEntity, ENTITY_TYPES, type EntityType } from './entity-types.js';

const TYPE_OPTIONS = Object.entries(ENTITY_TYPES).map(([type, { label }]): [string, string] => [type, label]);

export function EntitiesPage({ query: { q: search, type } }: { query: Query }) {
  const entities = usePages(
    (memory, cursor) => memory.entities({ search, type: type as EntityType, cursor, limit: 60 }),
    [search, type],
  );
  return (
    <>
      <Heading title="Entities">The people, places and things that memories mention.</Heading>
      <search class="buttons bottom">
        <DebouncedInput
          type="search"
          label="Find a name"
          value={search}
          onChange={(q) => updateQuery({ q })}
        />
        <Select
          label="Type"
          value={type}
          options={[['', 'Any'], ...TYPE_OPTIONS]}
          onChange={(value) => updateQuery({ type: value })}
        />
      </search>
      <Loaded from={entities}>
        {(items) => (
          <>
            {items.length === 0 && (
              <Empty title={search || type ? 'No entity matches' : 'No entities yet'}>
                They appear as memories name them.
              </Empty>
            )}
            <ul class="tiles">
              {items.map(({ id, name, type, memories }) => (
                <li key={id}>
                  <a href={link('entities', id)}>
                    <span class="claim" dir="auto">
                      {name}
                    </span>
                    <span class="kind" data-series={ENTITY_TYPES[type].series}>
                      {describeEntity(type, memories)}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
            <LoadMore of={entities} />
          </>
        )}
      </Loaded>
    </>
  );
}
