import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openStore } from '../../src/index.js';
import { addEpisodes } from '../../src/ledger/episodes/add-episodes.js';
import { stageCandidates } from '../../src/ledger/staging.js';
import { loadSqlite } from '../../src/storage/sqlite/load-sqlite.js';
import { internalsOf } from '../../src/store/open-store.js';
import { scratchFolder } from '../support/databases.js';
import { stage } from '../support/staging.js';
import { statementsOf } from '../support/statements.js';
import { NO_MODELS, say, testSubject } from '../support/stores.js';

// Each call runs on a subject and on a larger copy of it. SQLite plans from fixed statistics, so a small store's
// plans are those of a large one.

const TOLD = [
  'I live in Bergen. My sister Astrid works at Norvale.',
  'I moved to Lyon last week.',
  "I'm allergic to sesame.",
  'I visited the Louvre yesterday.',
  'I live in Lyon.',
];

/** The texts in a block of the search index, which is one row. */
const BLOCK = 128;

/** Messages and memories that have no bearing on any call: those of the smaller subject, and what the larger adds. */
const FILLER = [BLOCK, 3 * BLOCK];

/** Tables that don't grow with what a subject is told: settings, and work that waits. */
const SMALL =
  /^(?:subjects|work|scopes|surfaces|profiles|predicates|batches|jobs|pending_\w+|feed_head|search_shelves)$/;

/** Columns with so few values that a search by them alone reads much of the subject. */
const BROAD = /^(?:subject|scope|kind|type|origin|permanence|state)$/;

const cleanups = [];
const stores = [];
afterAll(() => {
  for (const cleanup of cleanups.reverse()) cleanup();
});

beforeAll(async () => {
  const folder = scratchFolder((cleanup) => cleanups.push(cleanup));
  const store = await openStore({ database: join(folder, 'memory.db'), ...NO_MODELS });
  const [memory, workspace] = [store.subject('tester'), internalsOf(store).workspace('tester')];
  for (const [index, content] of TOLD.entries()) {
    const message = {
      id: `${index}`,
      name: 'Tove',
      at: `2024-0${index + 1}-10`,
      metadata: { index, app: 'a' },
    };
    await say(memory, content, { ...message, conversation: 'chat' });
  }
  for (const count of FILLER) {
    await fill(workspace, count);
    await memory.consolidate();
    await memory.upkeep();
    // The first reader of the feed numbers its items.
    await memory.changes({ after: 'now' });
    stores.push(metered((await store.backup(join(folder, `${count}.db`))).path));
  }
  await store.close();
}, 120_000);

async function fill(workspace, count) {
  const claims = Array.from({ length: count }, (_, index) => `Locker ${count}x${index} creaks.`);
  const messages = claims.map((content) => ({ role: 'user', name: 'Ulla', content, at: '2025-01-01' }));
  const { episodeIds } = await addEpisodes(workspace, messages, { conversation: `${count}`, extract: false });
  await stageCandidates(
    workspace,
    claims.map((claim, index) => ({
      producer: 'extractor',
      draft: { kind: 'fact', claim, entity: 'Ulla' },
      evidence: [{ episodeId: episodeIds[index], start: 0, end: claim.length }],
    })),
  );
}

/** Opens a store's file so that a query can be run again, with a count of every row that it steps on. */
function metered(path) {
  const file = new (loadSqlite())(path);
  cleanups.push(() => file.close());
  const planner = new (loadSqlite())(path);
  cleanups.push(() => planner.close());
  let visited = 0;
  file.function('visit', (_subject, weight) => {
    visited += weight;
    return 1;
  });
  const tables = file
    .prepare(
      "select t.name from sqlite_schema t, pragma_table_info(t.name) c where t.type = 'table' and c.name = 'subject'",
    )
    .pluck()
    .all();
  // A temporary view hides the table of its name.
  for (const table of tables) {
    const weight = table === 'search_blocks' ? BLOCK : 1;
    file.exec(`create temp view ${table} as select * from main.${table} where visit(subject, ${weight})`);
  }
  return {
    path,
    visits({ sql, parameters }) {
      visited = 0;
      if (/^\s*(?:select|with)/.test(sql)) file.prepare(sql).all(parameters);
      return visited;
    },
    /** A write can't be run again, so its plan is read. */
    widenessOf({ sql, parameters }) {
      if (!/^(?:update|delete)/.test(sql)) return [];
      return planner
        .prepare(`explain query plan ${sql}`)
        .all(parameters)
        .flatMap(({ detail }) => {
          const [, table, terms = ''] = /^(?:SCAN|SEARCH) (\w+)[^(]*(?:\((.*)\))?/.exec(detail) ?? [];
          const isNarrow = terms.match(/[a-z_]+/g)?.some((column) => !BROAD.test(column));
          return tables.includes(table) && !SMALL.test(table) && !isNarrow ? `${detail}: ${sql}` : [];
        });
    },
  };
}

/** The statements of a call whose work grows with the subject. */
async function wideStatementsOf(call, { warm = true } = {}) {
  const visits = new Map();
  const wide = new Set();
  for (const [index, store] of stores.entries()) {
    const database = join(scratchFolder(), 'memory.db');
    copyFileSync(store.path, database);
    const { memory, workspace } = await testSubject({ database });
    const { id } = (await memory.list({ entity: 'Tove' })).items.find(
      ({ predicate }) => predicate === 'lives_in',
    );
    if (warm) await memory.recall('sesame');
    const statements = await statementsOf(() => call(memory, id, workspace));
    expect(statements).not.toEqual([]);
    for (const statement of statements) {
      const shape = statement.sql.replace(/\?(?:, \?)*/g, '?');
      visits.set(shape, (visits.get(shape) ?? 0) + (index === 0 ? -1 : 1) * store.visits(statement));
      for (const step of store.widenessOf(statement)) wide.add(step);
    }
  }
  return [
    ...wide,
    ...[...visits].flatMap(([sql, more]) => (more > BLOCK ? `${more} more rows: ${sql}` : [])),
  ];
}

it.each(
  Object.entries({
    add: (memory) => say(memory, 'I live in Graz.', { name: 'Tove', conversation: 'chat' }),
    'an edit': (memory) => say(memory, 'I live in Graz.', { id: '1', conversation: 'chat' }),
    remember: (memory) => memory.remember('I live in Graz.'),
    correct: (memory, id) => memory.correct(id, 'I live in Lille.'),
    retract: (memory, id) => memory.retract(id),
    confirm: (memory, id) => memory.confirm(id),
    separate: (memory, id) => memory.separate(id),
    move: (memory, id) => memory.move(id, 'travel'),
    "deciding on a tool's words": async (memory, _, workspace) => {
      await stage(workspace, 'The build is green.', { role: 'tool', draft: { entity: 'build' } });
      await memory.consolidate();
    },
    'erasing a memory': (memory, memoryId) => memory.erase({ memoryId }),
    'erasing a message': (memory) => memory.erase({ conversation: 'chat', externalId: '1' }),
    'erasing a speaker': (memory) => memory.erase({ speaker: 'Tove' }),
    'erasing by metadata': (memory) => memory.erase({ where: { index: 1, app: 'a' } }),
    retention: (memory) => memory.erase({ before: '2024-03-01', keep: 'memories' }),
    recall: (memory) => memory.recall('Where does Tove live?'),
    context: (memory) => memory.context('Where does Tove live?'),
    list: (memory) => memory.list(),
    messages: (memory) => memory.messages({ conversation: 'chat', where: { index: { gt: 1, not: 3 } } }),
    history: (memory, id) => memory.history(id),
    documents: (memory) => memory.documents(),
    'a document': (memory) => memory.import({ data: 'Fly economy.' }, { document: 'travel' }),
    changes: (memory) => memory.changes(),
    timeline: (memory) => memory.timeline(),
    surface: (memory) => memory.surface(),
    status: (memory) => memory.status(),
    entities: (memory) => memory.entities(),
    upkeep: async (memory) => {
      await say(memory, 'I visited the Prado yesterday. I work at Hooli.', {
        name: 'Tove',
        at: '2024-06-10',
      });
      await memory.upkeep();
    },
  }),
)('%s reads neither another subject nor the whole of its own', async (_, call) => {
  expect(await wideStatementsOf(call)).toEqual([]);
});

describe('the check itself', () => {
  const memoriesOf = ({ database, subject }) =>
    database.selectFrom('memories').select('id').where('subject', '=', subject);

  it.each(
    Object.entries({
      'a range that spans a whole index': (workspace) =>
        memoriesOf(workspace).where('latestAt', '>', 0).execute(),
      'a limit that is never reached': (workspace) =>
        memoriesOf(workspace).where('stale', '=', 1).limit(1).execute(),
      'a write by the subject alone': ({ database, subject }) =>
        database.updateTable('memories').set({ stale: 0 }).where('subject', '=', subject).execute(),
    }),
  )('sees %s', async (_, query) => {
    expect(await wideStatementsOf((_memory, _id, workspace) => query(workspace))).toHaveLength(1);
  });

  it('sees the search index being read whole', async () => {
    const wide = await wideStatementsOf((memory) => memory.recall('sesame'), { warm: false });
    expect(wide).toContainEqual(expect.stringContaining('search_blocks'));
  });
});
