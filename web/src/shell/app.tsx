import { useEffect, useMemo, useState } from 'preact/hooks';
import { connect, type RemoteStore } from 'sediment-memory/client';
import { Loaded } from '../components/states.js';
import { codeOf } from '../lib/errors.js';
import { covers, type Grant, readGrant } from '../lib/grant.js';
import { addressOf, useRoute } from '../lib/route.js';
import { useLoad } from '../lib/use-query.js';
import { KeyPrompt } from './key-prompt.js';
import { Shell } from './shell.js';

const KEY_ITEM = 'sediment.key';
const DEFAULT_SUBJECT = 'default';

export function App() {
  // The key lasts as long as the tab.
  const [key, setKey] = useState(() => sessionStorage.getItem(KEY_ITEM) ?? '');
  function adopt(next: string): void {
    sessionStorage.setItem(KEY_ITEM, next);
    setKey(next);
  }
  return <Access key={key} secret={key} adopt={adopt} />;
}

/** Shows the app if the server accepts the key, and otherwise asks for another. */
function Access({ secret, adopt }: { secret: string; adopt(key: string): void }) {
  const route = useRoute();
  const [refused, setRefused] = useState(false);
  const store = useMemo(() => connectWith(secret, () => setRefused(true)), []);
  const granted = useLoad(() => readGrant(secret), null);
  const grant = granted.data;

  if (refused || codeOf(granted.error) === 'unauthorized') {
    const attempt = async (next: string) => {
      await connectWith(next).subjects({ limit: 1 });
      // The address may still name a subject of the previous key.
      if (route.subject && !covers(await readGrant(next), route.subject)) location.replace('#/');
      adopt(next);
    };
    return <KeyPrompt revoked={secret !== ''} onKey={attempt} />;
  }
  if (!grant || !route.subject) {
    return (
      <main class="alone">
        <Loaded from={granted}>{(grant) => <FirstSubject store={store} grant={grant} />}</Loaded>
      </main>
    );
  }
  return (
    <Shell
      key={route.subject}
      store={store}
      grant={grant}
      route={route}
      subject={route.subject}
      forgetKey={secret ? () => adopt('') : undefined}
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

/** Redirects an address without a subject to the default subject, or else to the first that the key covers. */
function FirstSubject({ store, grant }: { store: RemoteStore; grant: Grant }) {
  const first = useLoad(async () => {
    const ids = [...(await store.subjects()).items.map(({ id }) => id), ...grant.subjects];
    if (ids.includes(DEFAULT_SUBJECT)) return DEFAULT_SUBJECT;
    return ids[0] ?? `${grant.prefixes[0]}${DEFAULT_SUBJECT}`;
  }, null);
  const subject = first.data;
  useEffect(() => {
    if (subject) location.replace(addressOf({ subject, page: 'memories', query: {} }));
  }, [subject]);
  return <Loaded from={first}>{() => null}</Loaded>;
}
