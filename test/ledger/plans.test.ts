import { CompiledQuery, SqliteQueryCompiler } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { stage } from '../support/staging.js';
import { say, testSubject } from '../support/stores.js';

/** Tables that don't grow with what a subject is told: settings, and work that waits. */
const SMALL =
  /^(?:subjects|work|scopes|surfaces|profiles|predicates|batches|pending_episodes|pending_candidates|pending)$/;

/** A step of a plan that reads a table by no more than its subject. */
const WIDE = /^(?:SCAN (\w+)|SEARCH (\w+) .*\(subject=\?\))/;

const TOLD = [
  'I live in Bergen. My sister Astrid works at Norvale.',
  'I moved to Lyon last week.',
  "I'm allergic to sesame.",
  'I visited the Louvre yesterday.',
  'I live in Lyon.',
];

// SQLite's plans come from fixed statistics, so those of a small store are those of a large one.
async function wideReadsOf(call) {
  const { memory, workspace } = await testSubject();
  for (const [index, content] of TOLD.entries()) {
    const message = {
      id: `${index}`,
      name: 'Tove',
      at: `2024-0${index + 1}-10`,
      metadata: { index, app: 'a' },
    };
    await say(memory, content, { ...message, conversation: 'chat' });
  }
  await memory.upkeep();
  const { id } = (await memory.list()).items.find(({ predicate }) => predicate === 'lives_in');

  const compile = vi.spyOn(SqliteQueryCompiler.prototype, 'compileQuery');
  onTestFinished(() => compile.mockRestore());
  await call(memory, id, workspace);
  const statements = compile.mock.results.map(({ value }) => value);
  expect(statements).not.toEqual([]);

  const tables = await workspace.storage.dialect.tableNames(workspace.database);
  const wide = new Set();
  for (const { sql, parameters } of statements) {
    const plan = CompiledQuery.raw(`explain query plan ${sql}`, [...parameters]);
    const steps = (await workspace.database.executeQuery(plan)).rows.map(({ detail }) => detail);
    const stopsEarly = / limit \?$/.test(sql) && !steps.some((step) => step.includes('TEMP B-TREE'));
    for (const step of steps) {
      const [, scanned, searched] = WIDE.exec(step) ?? [];
      if (
        scanned
          ? tables.includes(scanned) && !/^(?:pending_scrubs|feed_head)$/.test(scanned)
          : searched && !SMALL.test(searched) && !stopsEarly
      )
        wide.add(`${step}: ${sql}`);
    }
  }
  return [...wide];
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
    list: (memory) => memory.list(),
    messages: (memory) => memory.messages({ conversation: 'chat', where: { index: { gt: 1, not: 3 } } }),
    history: (memory, id) => memory.history(id),
    changes: (memory) => memory.changes(),
    documents: (memory) => memory.documents(),
    'a document': (memory) => memory.import({ data: 'Fly economy.' }, { document: 'travel' }),
    timeline: (memory) => memory.timeline(),
    surface: (memory) => memory.surface(),
  }),
)('%s reads neither another subject nor the whole of its own', async (_, call) => {
  expect(await wideReadsOf(call)).toEqual([]);
});
