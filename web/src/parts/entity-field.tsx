import { useId, useState } from 'preact/hooks';
import { amendQuery } from '../lib/route.js';
import { useQuery } from '../lib/use-query.js';
import { Typed } from './fields.js';

/** Sets the address's `entity`. It suggests names only once it is used, since ranking them reads every mention. */
export function EntityField({ value }: { value: string | undefined }) {
  const list = useId();
  const [used, setUsed] = useState(false);
  const { data } = useQuery(
    async (memory) => (used ? memory.entities({ search: value?.trim() || undefined, limit: 20 }) : undefined),
    [used, value],
  );
  return (
    <div onFocusIn={() => setUsed(true)}>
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
    </div>
  );
}
