// Writes the fixture of the current format: a store, its export, and what was read from them.
// Run it only while that format is unreleased: npm run build && npx tsx test/compatibility/make-fixture.ts
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { openStore } from '../../src/index.js';
import { FORMAT } from '../../src/storage/migrations/migrate.js';

const READ_AT = '2026-12-01T00:00:00.000Z';
const SAID = {
  '2026-01-12T08:40:00Z': 'I live in Leeds. I work at Harbourline.',
  '2026-02-15T10:00:00Z': 'I adopted a greyhound named Biscuit yesterday.',
  '2026-03-09T19:30:00Z': "I'm allergic to walnuts. My brother Idris lives in Cardiff.",
  '2026-06-08T07:55:00+01:00': 'I moved to Glasgow last week.',
};
const erased = {
  message: { id: 'x1', role: 'user', content: 'I have a tortoise.' },
  options: { conversation: 'pets' },
} as const;

const folder = fileURLToPath(new URL(`format-${FORMAT}`, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'sediment-fixture-'));
const store = await openStore({
  database: join(scratch, 'memory.db'),
  clock: () => new Date(READ_AT),
  profile: { home: 'The town where the user lives' },
});
const memory = store.subject('noor', { scope: '*', speaker: 'Noor' });
const billing = store.subject('noor', { scope: 'billing' });
const remember = async (text, options = {}) =>
  (await billing.remember(text, options)).results[0].affected[0].memoryId;

for (const [at, content] of Object.entries(SAID))
  await memory.add(
    { role: 'user', name: 'Noor', content, at },
    { conversation: 'chat', metadata: { app: 'web' } },
  );
await memory.add(erased.message, erased.options);
await memory.import(
  { name: 'travel.md', data: '# Hotels\n\nA night may cost 150 euros.' },
  { document: 'travel' },
);
await memory.consolidate();
await memory.erase(erased.options);

const corrected = await remember('Invoices go out on the 3rd.');
await billing.correct(corrected, 'Invoices go out on the 5th.', { reason: 'Misheard.' });
await billing.feedback(await remember('Run the linter before a commit.', { kind: 'rule' }), 'helpful');
await billing.resolve(await remember('Should the cache be shared?', { kind: 'open_question' }));
// An agent may not overrule a person, so this is held for review.
await store
  .subject('noor', { scope: 'billing', writer: 'agent' })
  .correct(corrected, 'Invoices go out on the 9th.');
const predicate = await memory.definePredicate({ name: 'drives', cardinality: 'one' });
await memory.upkeep();
await memory.consolidate();
await memory.profile();
await memory.add({ role: 'user', name: 'Noor', content: 'I play the cello.' }, { conversation: 'unread' });

const owner = store.subject('noor', { scope: '*' });
const memories = (await owner.list({ all: true })).items;
const expected = {
  readAt: READ_AT,
  home: memories.find(
    ({ current, predicate, value }) => current && predicate === 'lives_in' && value === 'Glasgow',
  ).id,
  erased,
  predicate,
  status: await owner.status(),
  corrected: { id: corrected, history: (await owner.history(corrected)).items },
  candidates: (await owner.candidates()).items,
  entities: (await owner.entities()).items,
  memories,
  documents: (await owner.documents()).items,
  changes: (await owner.changes()).items,
};

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected)}\n`);
await owner.export(join(folder, 'export.jsonl'));
const { path } = await store.backup(join(scratch, 'copy.db'));
writeFileSync(join(folder, 'memory.db.gz'), gzipSync(readFileSync(path)));
await store.close();
rmSync(scratch, { recursive: true });
