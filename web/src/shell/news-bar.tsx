import { useEffect, useState } from 'preact/hooks';
import type { News } from '../lib/decisions.js';
import { useSession } from '../lib/session.js';
import { KeyButton } from '../parts/key-button.js';

const NEWS_MS = 8_000;

/** What was just done, with a way to undo it, and what failed out of sight. */
export function NewsBar() {
  const { decisions } = useSession();
  const { news, progress, warnings } = decisions;
  return (
    <div class="news">
      {warnings.map((warning) => (
        <div key={warning} class="toast failed" role="alert">
          <p>{warning}</p>
          <button type="button" onClick={() => decisions.dismiss(warning)}>
            Dismiss
          </button>
        </div>
      ))}
      {progress && (
        <p class="toast" aria-busy="true">
          Saving {progress.done + 1} of {progress.total}…
        </p>
      )}
      <div role="status">{news && <Toast key={news.text} news={news} />}</div>
    </div>
  );
}

function Toast({ news }: { news: News }) {
  const { decisions } = useSession();
  // The clock stops for someone who has tabbed to the buttons, and may need longer.
  const [focused, setFocused] = useState(false);
  useEffect(() => {
    const timer = focused ? undefined : setTimeout(() => decisions.commit(), NEWS_MS);
    return () => clearTimeout(timer);
  }, [news, focused]);
  return (
    <div class="toast" onFocusIn={() => setFocused(true)} onFocusOut={() => setFocused(false)}>
      <p>{news.text}</p>
      {news.undo && (
        <>
          <KeyButton label="Undo" shortcut="u" onPress={() => decisions.undo()} />
          <button type="button" onClick={() => decisions.commit()}>
            OK
          </button>
        </>
      )}
    </div>
  );
}
