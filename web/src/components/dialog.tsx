import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useAction } from '../lib/use-action.js';
import { ErrorMessage } from './states.js';

interface Props {
  title: string;
  /** The label of the button that submits. */
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  /** The dialog closes if this succeeds, and shows the error if it fails. */
  onSubmit(field: (name: string) => string): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, verb, danger, disabled, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const element = event.target as HTMLFormElement;
    const form = new FormData(element);
    void action.run(async () => {
      // The browser's `required` check accepts a value that is only spaces.
      const required = [...element.querySelectorAll<HTMLInputElement>('[required]')];
      if (required.some(({ value }) => value.trim() === '')) throw new Error('The text must not be empty.');
      await onSubmit((name) => String(form.get(name) ?? '').trim());
      dialog.current?.close();
    });
  }

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <ErrorMessage error={action.error} />
        <div class="buttons end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button
            type="submit"
            class={danger ? 'danger solid' : 'solid'}
            disabled={disabled}
            aria-busy={action.busy}
          >
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
