import { useId } from 'preact/hooks';
import { amendQuery } from '../lib/route.js';
import { useQuery } from '../lib/use-query.js';
import { Typed } from './fields.js';

/** Sets the address's `entity`, and suggests names. */
export function EntityField({ value }: { value: string | undefined }) {
  const list = useId();
  const { data } = useQuery((memory) => memory.entities({ search: value, limit: 20 }), value);
  return (
    <>
      <Typed
        type="text"
        label="Entity"
        list={list}
        value={value}
        onChange={(entity) => amendQuery({ entity })}
      />
      <datalist id={list}>
        {data?.items.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
    </>
  );
}
