import { useEffect, useRef, useState } from 'preact/hooks';

const PAUSE_MS = 250;

interface FieldProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
}

export function Choice({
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

/** Reports what was typed after a pause. A `search` shows its label as a placeholder. */
export function Typed({
  label,
  value = '',
  onChange,
  type,
  list,
}: FieldProps & { type: 'search' | 'text' | 'date'; list?: string }) {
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
      <span class={isSearch ? 'unseen' : undefined}>{label}</span>
      <input
        type={type as 'text'}
        list={list}
        max={type === 'date' ? '9999-12-31' : undefined}
        placeholder={isSearch ? label : 'Any'}
        value={draft ?? value}
        onInput={({ currentTarget }) => edit(currentTarget.value)}
      />
    </label>
  );
}
