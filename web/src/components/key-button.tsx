import { useKeys } from '../lib/use-keys.js';

interface Props {
  label: string;
  /** The keyboard shortcut that presses it. */
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
  onPress(): void;
}

export function KeyButton({ label, shortcut, danger, disabled, onPress }: Props) {
  useKeys(shortcut && !disabled ? { [shortcut]: onPress } : {});
  return (
    <button
      type="button"
      class={danger ? 'danger' : undefined}
      disabled={disabled}
      aria-keyshortcuts={shortcut}
      onClick={onPress}
    >
      {label}
    </button>
  );
}
