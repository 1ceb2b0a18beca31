import { useState } from 'preact/hooks';
import type { RemoteStore } from 'sediment-memory/client';
import { Dialog } from '../components/dialog.js';
import { Loaded } from '../components/states.js';
import { addressOf } from '../lib/route.js';
import { useSession } from '../lib/session.js';
import { useLoad } from '../lib/use-query.js';

const SHOWN = 8;
const homeOf = (subject: string) => addressOf({ subject, page: 'memories', query: {} });

interface Props {
  store: RemoteStore;
  /** The subjects that the key names. They are listed even if they have no data yet. */
  granted: string[];
}

export function SubjectSwitcher(props: Props) {
  const { subject } = useSession();
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="subject" onClick={() => setOpen(true)}>
        <span>Subject</span> <bdi>{subject}</bdi>
      </button>
      {open && <SubjectDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function SubjectDialog({ store, granted, onClose }: Props & { onClose(): void }) {
  const [prefix, setPrefix] = useState('');
  const subjects = useLoad(() => store.subjects({ prefix, limit: SHOWN }), prefix);
  const named = granted.filter((id) => id.startsWith(prefix)).slice(0, SHOWN);
  return (
    <Dialog
      title="Whose memory?"
      verb="Open"
      onClose={onClose}
      onSubmit={async () => location.assign(homeOf(prefix))}
    >
      <label class="field">
        <span>A subject, known or new</span>
        <input
          required
          maxLength={256}
          onInput={({ currentTarget }) => setPrefix(currentTarget.value.trim())}
        />
      </label>
      <Loaded from={subjects}>
        {({ items, nextCursor }) => (
          <ul class="choices">
            {[...new Set([...items.map(({ id }) => id), ...named])].map((id) => (
              <li key={id}>
                <a href={homeOf(id)} onClick={onClose}>
                  {id}
                </a>
              </li>
            ))}
            {nextCursor && <li class="quiet">Type to find the others.</li>}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
