import { useEffect, useId, useRef, useState } from 'preact/hooks';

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
      <span class={isSearch ? 'unseen' : undefined}>{label}</span>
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

interface SuggestingProps {
  label: string;
  name: string;
  suggestions: string[] | undefined;
  placeholder?: string;
  required?: boolean;
  onInput?(value: string): void;
}

/** A form's field for a name, which may be a known one or a new one. */
export function Suggesting({ label, suggestions, onInput, ...input }: SuggestingProps) {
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
