import { useEffect, useState } from 'preact/hooks';
import { KeyButton } from '../components/key-button.js';
import { useSession } from '../lib/session.js';
import type { Toast } from '../lib/write-queue.js';

const UNDO_MS = 8_000;

/** Shows the latest write with its Undo button, and any failures of background writes. */
export function Toasts() {
  const { writes } = useSession();
  const { toast, progress, warnings } = writes;
  return (
    <div class="toasts">
      {warnings.map((warning) => (
        <div key={warning} class="toast failed" role="alert">
          <p>{warning}</p>
          <button type="button" onClick={() => writes.dismiss(warning)}>
            Dismiss
          </button>
        </div>
      ))}
      {progress && (
        <p class="toast" aria-busy="true">
          Saving {progress.done + 1} of {progress.total}…
        </p>
      )}
      <div role="status">{toast && <UndoToast key={toast.text} toast={toast} />}</div>
    </div>
  );
}

function UndoToast({ toast }: { toast: Toast }) {
  const { writes } = useSession();
  // The timer pauses while a button has focus, since keyboard users may need longer.
  const [focused, setFocused] = useState(false);
  useEffect(() => {
    const timer = focused ? undefined : setTimeout(() => writes.flush(), UNDO_MS);
    return () => clearTimeout(timer);
  }, [toast, focused]);
  return (
    <div class="toast" onFocusIn={() => setFocused(true)} onFocusOut={() => setFocused(false)}>
      <p>{toast.text}</p>
      {toast.undo && (
        <>
          <KeyButton label="Undo" shortcut="u" onPress={() => writes.undo()} />
          <button type="button" onClick={() => writes.flush()}>
            OK
          </button>
        </>
      )}
    </div>
  );
}
