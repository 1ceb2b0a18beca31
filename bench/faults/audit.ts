import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { openStore, type SubjectMemory } from 'sediment-memory';
import { NO_MODELS } from '../shared/no-models.js';
import { type Attempt, isAcknowledged, SUBJECTS } from './journal.js';

/** The parts of an export's records that the audit reads. */
interface Exported {
  type: string;
  id: string;
  text: string;
  conversation: string;
  changes: { statement: { claim: string } }[];
  evidence: { episodeId: string }[];
}

/** Finishes the waiting work, then holds the store against what its writers were told. Gives what is wrong. */
export async function audit(database: string, attempts: Attempt[]): Promise<string[]> {
  const store = await openStore({ database, ...NO_MODELS });
  const complaints = async (): Promise<string[]> =>
    (await store.doctor({ models: false })).checks
      .filter(({ status }) => status === 'failed')
      .map(({ name, detail, findings }) => `doctor, ${name}: ${detail} ${JSON.stringify(findings)}`);
  try {
    const faults = await complaints();
    for (const subject of SUBJECTS) {
      const memory = store.subject(subject);
      const { pending } = await memory.consolidate({ retry: true });
      if (pending > 0) faults.push(`${pending} messages of ${subject} could not be consolidated.`);
      const records = await exported(memory);
      faults.push(
        ...brokenPromises(
          records,
          attempts.filter((attempt) => attempt.subject === subject),
        ),
        ...misread(records),
      );
    }
    return [...faults, ...(await complaints())];
  } finally {
    await store.close();
  }
}

async function exported(memory: SubjectMemory): Promise<Exported[]> {
  const stream = new PassThrough();
  const [lines] = await Promise.all([text(stream), memory.export(stream)]);
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** What was acknowledged is there once. What was not is there whole or not at all. */
function* brokenPromises(records: Exported[], attempts: Attempt[]): Generator<string> {
  const episodes = records.filter(({ type }) => type === 'episode');
  const inConversation = counter(episodes.map(({ conversation }) => conversation));
  const said = counter(episodes.map(({ text }) => text));
  const claimed = counter(
    records.flatMap(({ changes = [] }) => changes.map(({ statement }) => statement.claim)),
  );
  const erasures = new Map(
    attempts.flatMap((each) => (each.action === 'erase' ? [[each.conversation, each]] : [])),
  );

  for (const attempt of attempts) {
    if (attempt.action === 'add') {
      const erasure = erasures.get(attempt.conversation);
      const mayStand = !erasure || !isAcknowledged(erasure);
      const mayBeGone = erasure || !isAcknowledged(attempt);
      const found = inConversation(attempt.conversation);
      if (!((mayStand && found === attempt.messages) || (mayBeGone && found === 0))) {
        yield `${found} messages after ${JSON.stringify([attempt, erasure])}`;
      }
    } else if (attempt.action === 'remember' || attempt.action === 'correct') {
      const [episodes, changes] = [said(attempt.text), claimed(attempt.text)];
      if (episodes > 1 || changes !== episodes || (isAcknowledged(attempt) && episodes === 0)) {
        yield `${episodes} episodes and ${changes} changes after ${JSON.stringify(attempt)}`;
      }
    }
  }
}

/** Each message states one fact, so it was read once if exactly one candidate cites it. */
function* misread(records: Exported[]): Generator<string> {
  const candidates = records.filter(({ type }) => type === 'candidate');
  const citations = counter(candidates.flatMap(({ evidence }) => evidence.map(({ episodeId }) => episodeId)));
  for (const { type, id, text } of records) {
    if (type === 'episode' && citations(id) !== 1) yield `${citations(id)} candidates cite ${id}: ${text}`;
  }
}

function counter(keys: string[]): (key: string) => number {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(key) ?? 0;
}
