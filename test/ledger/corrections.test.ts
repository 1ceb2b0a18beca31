import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { claimSubject } from '../../src/ledger/work/lease.js';
import { lookUpAttribute } from '../../src/recall/ask/ask.js';
import { databases, scratchFolder } from '../support/databases.js';
import { known } from '../support/staging.js';
import { claims, say, testSubject } from '../support/stores.js';

describe.each(databases)('what is current on $name', ({ create }) => {
  const open = async () => testSubject({ database: await create() });
  const idOf = async (memory, word) =>
    (await memory.list({ all: true })).items.find(({ claim }) => claim.includes(word)).id;
  const having = (...words) => words.map((word) => expect.stringContaining(word));
  async function lived(memory, ...cities) {
    for (const [index, city] of cities.entries())
      await say(memory, `I live in ${city}.`, { name: 'Noor', at: `${2020 + index}-01-01` });
  }

  it('brings back what a retracted value had displaced, and keeps the past', async () => {
    const { store, memory } = await open();
    await lived(memory, 'Bergen', 'Lyon', 'Graz');
    await memory.retract(await idOf(memory, 'Lyon'));
    expect(await claims(memory)).toEqual(having('Graz'));
    await memory.retract(await idOf(memory, 'Graz'));
    expect(await claims(memory)).toEqual(having('Bergen'));
    expect(await claims(memory, { asOf: '2021-06-01' })).toEqual(having('Lyon'));
    await say(memory, 'I live in Cork.', { name: 'Noor', at: '2020-06-01' });
    expect(await claims(memory)).toEqual(having('Cork'));
    expect((await store.doctor({ models: false })).ok).toBe(true);
  });

  it('brings back what a corrected value had displaced, unless it still replaces that', async () => {
    const { store, memory } = await open();
    await lived(memory, 'Bergen', 'Lyon');
    const id = await idOf(memory, 'Lyon');
    await memory.correct(id, 'I live in Lille.');
    expect(await claims(memory)).toEqual(having('Lille'));
    await memory.correct(id, 'I work at Norvale.');
    expect((await claims(memory)).sort()).toEqual(having('Bergen', 'Norvale'));
    expect((await memory.entities()).items.map(({ name }) => name).sort()).toEqual([
      'Bergen',
      'Noor',
      'Norvale',
    ]);
    expect((await store.doctor({ models: false })).ok).toBe(true);
  });

  it('keeps a tie that a writer named while the correction stays on its topic', async () => {
    const { memory, workspace } = await open();
    const old = await known(memory, workspace, 'Standup: the blue room.');
    const { id } = await known(memory, workspace, 'Standup: upstairs.', { follows: [old.id] });
    await memory.correct(id, 'Standup: downstairs.');
    expect(await claims(memory)).toHaveLength(1);
    await memory.correct(id, 'Lunch: downstairs.');
    expect(await claims(memory)).toHaveLength(2);
  });

  it("takes an edit in review for the person's own word", async () => {
    const { store, memory } = await open();
    await memory.remember('Maya works at Initech.');
    const { results } = await store.subject('tester', { writer: 'agent' }).remember('Maya works at Hooli.');
    await memory.decide(results[0].candidateId, { action: 'apply', claim: 'Maya works at Pied Piper.' });
    expect((await memory.list()).items).toMatchObject([{ value: 'Pied Piper', basis: 'stated' }]);
    expect((await memory.entities()).items.map(({ name }) => name)).not.toContain('Hooli');
    expect((await store.doctor({ models: false })).ok).toBe(true);
  });

  it('takes "I" for the only person there is, and for nobody among several', async () => {
    const { memory } = await open();
    await lived(memory, 'Glasgow');
    await memory.remember('I live in Bristol.');
    expect(await claims(memory)).toEqual(['Noor lives in Bristol.']);
    await say(memory, 'Hello.', { name: 'Ash' });
    await memory.remember('I live in Perth.');
    expect(await claims(memory)).toHaveLength(2);
  });

  it('lets newer words replace a message that is dated in the future', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Denver.', { at: '2162-01-01' });
    await memory.remember('I live in Austin.');
    expect(await claims(memory)).toEqual(having('Austin'));
    expect((await memory.ask('Where do I live?')).answer).toContain('Austin');
  });

  it('picks the value that held on the date in a question, for an attribute with no name', async () => {
    let now = '2024-01-10';
    const { memory, workspace } = await testSubject({ database: await create(), clock: () => new Date(now) });
    const old = await known(memory, workspace, 'The staging API runs on port 8080.');
    now = '2024-04-20';
    await known(memory, workspace, 'The staging API runs on port 9090.', { follows: [old.id] });
    const picked = async (question) =>
      (await lookUpAttribute(workspace, question, {})).values.map(({ claim }) => claim);
    expect(await picked('What port did the staging API run on in February?')).toEqual([old.claim]);
    expect(await picked('What port did the staging API run on before April 2024?')).toEqual([old.claim]);
    expect(await picked('Which port wine did we drink in February?')).toEqual([]);
  });

  it('takes over from a dead worker whose clock was a day ahead', async () => {
    const { memory, workspace } = await open();
    await memory.add('I live in Leeds.');
    const ahead = Date.now() + 86_400_000;
    await workspace.database
      .updateTable('work')
      .set({ leaseToken: 'dead', leaseUntil: ahead, dueAt: ahead })
      .execute();
    expect(await claimSubject(workspace)).toMatchObject({ subject: 'tester' });
    expect(await claimSubject(workspace)).toBeUndefined();
  });

  it("keeps an export's merges in a subject that is not empty, and redoes none that was undone", async () => {
    const [{ memory }, other] = [await open(), (await testSubject()).memory];
    await other.remember('Robert works at Norvale.');
    await other.remember('Bob lives in Leeds.');
    await other.merge('Bob', 'Robert');
    await other.merge('Bobby', 'Robert');
    const path = join(scratchFolder(), 'export.jsonl');
    await other.export(path);
    await memory.remember('The office has a piano.');
    await memory.import(path);
    for (const name of ['Bob', 'Bobby']) expect((await memory.entity(name)).name).toBe('Robert');
    await memory.unmerge('Bob');
    await memory.import(path);
    expect((await memory.entity('Bob')).name).toBe('Bob');
  });
});
