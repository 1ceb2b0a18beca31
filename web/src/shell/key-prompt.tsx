import { Heading } from '../components/heading.js';
import { ErrorMessage } from '../components/states.js';
import { useAction } from '../lib/use-action.js';

export function KeyPrompt({ revoked, onKey }: { revoked: boolean; onKey(key: string): Promise<void> }) {
  const action = useAction();
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const key = String(new FormData(event.target as HTMLFormElement).get('key')).trim();
    void action.run(() => onKey(key));
  }
  return (
    <main class="alone">
      <img src="icon.svg" alt="" width="40" height="40" />
      <Heading title={revoked ? 'Your key has been revoked' : 'This server needs a key'}>
        Whoever runs it can make one with <code>sediment keys create</code>. It is kept in this tab only.
      </Heading>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          <span>Key</span>
          <input name="key" type="password" autocomplete="off" required />
        </label>
        <ErrorMessage error={action.error} />
        <button type="submit" class="solid" aria-busy={action.busy}>
          Open
        </button>
      </form>
    </main>
  );
}
