import { useState } from 'preact/hooks';
import { DebouncedInput, EntityField, Select } from '../../components/fields.js';
import { KINDS } from '../../lib/format.js';
import { type Query, updateQuery } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';

type Options = [string, string][];
const ANY: Options = [['', 'Any']];
const STATES: Options = [
  ['', 'Current'],
  ['resolved', 'Resolved'],
  ['retracted', 'Retracted'],
  ['all', 'Past too'],
];
const STRENGTHS: Options = [...ANY, ['fresh', 'Fresh'], ['fading', 'Fading'], ['dormant', 'Dormant']];

export function Filters({ query }: { query: Query }) {
  const scopes = useSession().status?.scopes ?? [];
  const active = Object.keys(query).filter((name) => name !== 'q').length;
  const [open, setOpen] = useState(active > 0);
  const bind = (name: string) => ({
    value: query[name],
    onChange: (value: string) => updateQuery({ [name]: value }),
  });
  return (
    <search>
      <div class="buttons">
        <DebouncedInput type="search" label="Search memories" {...bind('q')} />
        <button type="button" class="narrow-only" aria-expanded={open} onClick={() => setOpen(!open)}>
          Filters{active > 0 && ` (${active})`}
        </button>
      </div>
      <div class={open ? 'filters' : 'filters folded'}>
        <Select label="Kind" options={[...ANY, ...Object.entries(KINDS)]} {...bind('kind')} />
        <EntityField value={query.entity} />
        <Select
          label="Scope"
          options={[...ANY, ...scopes.map((scope): Options[number] => [scope, scope])]}
          {...bind('scope')}
        />
        <Select label="State" options={STATES} {...bind('state')} />
        <Select label="Strength" options={STRENGTHS} {...bind('fading')} />
        <Select label="Disputes" options={[...ANY, ['yes', 'Disputed']]} {...bind('disputed')} />
        <DebouncedInput type="date" label="As of" {...bind('asOf')} />
      </div>
    </search>
  );
}
