// writer-process.js DATABASE NUMBER SUBJECT... writes until its stdin ends, and prints the lines of journal.ts.
// It is plain JavaScript on the built package, because a run starts hundreds of these.
import { writeSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { openStore, SedimentError } from 'sediment-memory';

const CITIES = ['Porto', 'Ghent', 'Oslo', 'Kyoto', 'Lima', 'Perth'];
const RETRY_MS = 100;

const [database, number, ...subjects] = process.argv.slice(2);
const erasable = [];
const correctable = [];
let serial = 0;

const pick = (items) => items[Math.floor(Math.random() * items.length)];

/** Synchronously, so that a line is out before the next statement runs. */
const print = (line) => writeSync(1, `${JSON.stringify(line)}\n`);

async function attempt(intent, act) {
  print(intent);
  const start = performance.now();
  try {
    const result = await act();
    print({ ms: performance.now() - start });
    return result;
  } catch (error) {
    if (!(error instanceof SedimentError)) throw error;
    print({ ms: performance.now() - start, error: { code: error.code, message: error.message } });
    await sleep(RETRY_MS);
    return undefined;
  }
}

async function add(store, subject) {
  const conversation = `chat-${number}-${++serial}`;
  // Speakers recur across writers, so that they repeat and supersede each other's memories.
  const messages = Array.from({ length: 1 + Math.floor(Math.random() * 4) }, (_, index) => ({
    id: `${index}`,
    role: 'user',
    name: `${pick(['Ka', 'Lo', 'Mi', 'Ne', 'Su'])}${pick(['ra', 'ven', 'dor', 'lix', 'mo'])}`,
    content: `I live in ${pick(CITIES)}.`,
  }));
  erasable.push({ subject, conversation });
  await attempt({ action: 'add', subject, conversation, messages: messages.length }, () =>
    store.subject(subject).add(messages, { conversation }),
  );
}

async function consolidate(store, subject) {
  await attempt({ action: 'consolidate', subject }, () => store.subject(subject).consolidate());
}

async function remember(store, subject) {
  const text = `Locker ${number}0${++serial}0${serial} is blue.`;
  const kept = await attempt({ action: 'remember', subject, text }, () =>
    store.subject(subject).remember(text),
  );
  const id = kept?.results[0]?.affected[0]?.memoryId;
  if (id) correctable.push({ subject, id });
}

async function correct(store) {
  const { subject, id } = correctable.shift() ?? {};
  if (!subject || !id) return;
  const text = `Locker ${number}0${++serial}0${serial} is green.`;
  await attempt({ action: 'correct', subject, text }, () => store.subject(subject).correct(id, text));
}

async function erase(store) {
  const { subject, conversation } = erasable.shift() ?? {};
  if (!subject || !conversation) return;
  await attempt({ action: 'erase', subject, conversation }, () =>
    store.subject(subject).erase({ conversation }),
  );
}

const options = { embedder: false, selector: false, comparer: false, reader: false };
// So that the time spent opening the real one goes to its migration, and not to loading code.
await (await openStore({ ...options, database: ':memory:' })).close();
await import('pg');

const store = await attempt({ action: 'open', subject: '' }, () => openStore({ ...options, database }));
process.stdin.resume();
while (store && !process.stdin.readableEnded) {
  await pick([add, add, add, consolidate, remember, correct, erase])(store, pick(subjects));
  await nextTurn();
}
await store?.close();
process.stdin.destroy();
