import { useEffect, useMemo, useState } from 'preact/hooks';
import { connect, type RemoteStore } from 'sediment-memory/client';
import { addressOf, useRoute } from '../lib/route.js';
import { useLoad } from '../lib/use-query.js';
import { Loaded } from '../parts/states.js';
import { KeyPrompt } from './key-prompt.js';
import { Shell } from './shell.js';

const KEY_ITEM = 'sediment.key';
const DEFAULT_SUBJECT = 'default';

export function App() {
  const route = useRoute();
  // The key lasts as long as the tab.
  const [key, setKey] = useState(() => sessionStorage.getItem(KEY_ITEM) ?? '');
  const [refused, setRefused] = useState(false);
  const store = useMemo(() => connectWith(key, () => setRefused(true)), [key]);

  function adopt(next: string): void {
    sessionStorage.setItem(KEY_ITEM, next);
    setKey(next);
    setRefused(false);
  }

  if (refused) {
    const attempt = async (next: string) => {
      await connectWith(next).subjects({ limit: 1 });
      adopt(next);
    };
    return <KeyPrompt onKey={attempt} />;
  }
  if (!route.subject) return <FirstSubject store={store} />;
  return (
    <Shell
      key={route.subject + key}
      store={store}
      route={route}
      subject={route.subject}
      forgetKey={key ? () => adopt('') : undefined}
    />
  );
}

function connectWith(key: string, onRefused?: () => void): RemoteStore {
  return connect({
    url: new URL('.', location.href),
    key,
    async fetch(...request) {
      const response = await fetch(...request);
      if (response.status === 401) onRefused?.();
      return response;
    },
  });
}

/** An address without a subject leads to the command's default one, or else to the first. */
function FirstSubject({ store }: { store: RemoteStore }) {
  const subjects = useLoad(() => store.subjects(), null);
  const ids = subjects.data?.items.map(({ id }) => id);
  const subject = ids && (ids.includes(DEFAULT_SUBJECT) ? DEFAULT_SUBJECT : (ids[0] ?? DEFAULT_SUBJECT));
  useEffect(() => {
    if (subject) location.replace(addressOf({ subject, page: 'memories', query: {} }));
  }, [subject]);
  return (
    <main class="alone">
      <Loaded from={subjects}>{() => null}</Loaded>
    </main>
  );
}
