import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { updateQuery } from '../lib/route.js';
import { useQuery } from '../lib/use-query.js';

const PAUSE_MS = 250;

interface FieldProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
}

export function Select({
  label,
  value = '',
  onChange,
  options,
}: FieldProps & { options: [value: string, label: string][] }) {
  return (
    <label class={value ? 'field set' : 'field'}>
      <span>{label}</span>
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** An input that calls `onChange` after a pause in typing. A `search` shows its label as a placeholder. */
export function DebouncedInput({
  label,
  value = '',
  onChange,
  type,
  list,
  placeholder = 'Any',
}: FieldProps & { type: 'search' | 'text' | 'date'; list?: string; placeholder?: string }) {
  const [draft, setDraft] = useState<string>();
  const pause = useRef<number | undefined>(undefined);
  useEffect(() => () => clearTimeout(pause.current), []);
  useEffect(() => setDraft((typed) => (typed === value ? undefined : typed)), [value, draft]);

  function edit(text: string): void {
    setDraft(text);
    clearTimeout(pause.current);
    pause.current = window.setTimeout(() => onChange(text), PAUSE_MS);
  }

  const isSearch = type === 'search';
  return (
    <label class={isSearch ? 'search' : value ? 'field set' : 'field'}>
      <span class={isSearch ? 'visually-hidden' : undefined}>{label}</span>
      <input
        type={type as 'text'}
        list={list}
        max={type === 'date' ? '9999-12-31' : undefined}
        placeholder={isSearch ? label : placeholder}
        value={draft ?? value}
        onInput={({ currentTarget }) => edit(currentTarget.value)}
      />
    </label>
  );
}

interface AutocompleteProps {
  label: string;
  name: string;
  suggestions: string[] | undefined;
  placeholder?: string;
  required?: boolean;
  onInput?(value: string): void;
}

/** A text field that suggests known values and accepts new ones. */
export function Autocomplete({ label, suggestions, onInput, ...input }: AutocompleteProps) {
  const list = useId();
  return (
    <>
      <label class="field">
        <span>{label}</span>
        <input
          {...input}
          list={list}
          dir="auto"
          maxLength={256}
          autocomplete="off"
          onInput={({ currentTarget }) => onInput?.(currentTarget.value.trim())}
        />
      </label>
      <datalist id={list}>
        {suggestions?.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </>
  );
}

/** Sets `entity` in the address. Suggestions load only after it gets focus, since ranking names reads every mention. */
export function EntityField({ value }: { value: string | undefined }) {
  const list = useId();
  const [used, setUsed] = useState(false);
  const { data } = useQuery(
    async (memory) => (used ? memory.entities({ search: value?.trim() || undefined, limit: 20 }) : undefined),
    [used, value],
  );
  return (
    <div onFocusIn={() => setUsed(true)}>
      <DebouncedInput
        type="text"
        label="Entity"
        list={list}
        value={value}
        onChange={(entity) => updateQuery({ entity })}
      />
      <datalist id={list}>
        {data?.items.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
    </div>
  );
}
