import { describe, expect, it } from 'vitest';
import { databases } from '../../../test/support/databases.js';
import { claims, say, testSubject } from '../../../test/support/stores.js';

const clock = () => new Date('2026-06-01');
const derived = async (memory, options) =>
  (await memory.list({ kinds: ['insight', 'summary'], ...options })).items;

describe.each(databases)('upkeep on $name', ({ create }) => {
  const open = async (options) => testSubject({ database: await create(), clock, ...options });

  it('joins the values of an attribute, cites each, and does nothing twice', async () => {
    const { memory } = await open();
    await say(memory, "I'm allergic to soy.");
    await say(memory, "I'm allergic to mustard.");
    expect((await memory.upkeep()).insights).toBe(1);

    const [insight] = await derived(memory);
    expect(insight).toMatchObject({ claim: 'The user is allergic to soy and mustard.', basis: 'derived' });
    expect([insight.derivedFrom.length, insight.evidence.length]).toEqual([2, 2]);
    expect(await memory.upkeep()).toMatchObject({ insights: 0, summaries: 0, ordered: 0 });
  });

  it('revises an insight that a new value outgrows', async () => {
    const { memory } = await open();
    for (const food of ['soy', 'mustard']) await say(memory, `I'm allergic to ${food}.`);
    await memory.upkeep();
    const [{ id }] = await derived(memory);
    await say(memory, "I'm allergic to celery.");
    await memory.upkeep();
    expect(await derived(memory)).toMatchObject([
      { id, claim: expect.stringMatching(/soy, mustard and celery/) },
    ]);
  });

  it('goes stale the moment that a source changes, and is drawn again from what holds', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Graz.', { at: '2024-01-01' });
    await say(memory, 'I live in Cork.', { at: '2025-01-01' });
    await memory.upkeep();
    expect(await derived(memory)).toMatchObject([{ claim: 'The user lives in Cork. Previously: Graz.' }]);

    await say(memory, 'I live in Quito.', { at: '2026-01-01' });
    expect(await derived(memory)).toEqual([]);
    expect(await memory.upkeep()).toMatchObject({ stale: 1, insights: 1 });
    expect(await derived(memory)).toMatchObject([
      { claim: 'The user lives in Quito. Previously: Graz, then Cork.' },
    ]);
  });

  it('shows no insight as of a time before the last of its sources', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Graz.', { at: '2024-01-01' });
    await say(memory, 'I live in Cork.', { at: '2025-01-01' });
    await memory.upkeep();
    expect(await claims(memory, { asOf: '2024-06-01' })).toEqual(['The user lives in Graz.']);
    expect(JSON.stringify(await memory.recall('lives', { asOf: '2024-06-01' }))).not.toContain('Cork');
    expect(await derived(memory, { asOf: '2025-06-01' })).toHaveLength(1);
  });

  it('does not bring back an insight that a person retracted', async () => {
    const { memory } = await open();
    for (const food of ['soy', 'mustard']) await say(memory, `I'm allergic to ${food}.`);
    await memory.upkeep();
    await memory.retract((await derived(memory))[0].id);
    await memory.correct((await memory.list()).items[0].id, "I'm allergic to mustard.");
    await memory.upkeep();
    expect(await derived(memory)).toEqual([]);
  });

  it("draws nothing from an agent's reports, nor across scopes", async () => {
    const { store, memory } = await open();
    await say(memory, "I'm allergic to soy.");
    await store.subject('tester', { writer: 'agent' }).remember('The user is allergic to mustard.');
    await say(store.subject('tester', { scope: 'work' }), "I'm allergic to celery.");
    expect((await memory.upkeep()).insights).toBe(0);
  });

  it('folds old events into a summary, keeps them, and leaves recent ones alone', async () => {
    const { memory } = await open();
    await say(memory, 'I went to a pottery class yesterday.', { at: '2025-03-20' });
    await say(memory, 'I visited the Rijksmuseum yesterday.', { at: '2025-03-02' });
    await say(memory, 'I went to a concert yesterday.', { at: '2026-05-20' });
    await memory.upkeep();

    const [summary] = await derived(memory, { kinds: ['summary'] });
    expect(summary.claim).toMatch(/^2 events from 2025-03-01 to 2025-03-19: .*Rijksmuseum.*pottery/);
    expect(await claims(memory, { kinds: ['event'] })).toHaveLength(3);
  });

  it('orders events by when they happened, not by when they were told', async () => {
    const { memory } = await open();
    await say(memory, 'I went to a concert on 3 May 2026.', { at: '2026-05-10' });
    await say(memory, 'I visited the Rijksmuseum on 2 April 2026.', { at: '2026-05-20' });
    await memory.upkeep();

    const first = await memory.timeline({ limit: 1 });
    const second = await memory.timeline({ limit: 1, cursor: first.nextCursor });
    expect(first.items).toMatchObject([
      { date: '2026-05-03', stated: true, happensAfter: [second.items[0].memory.id] },
    ]);
    expect(second).toMatchObject({ items: [{ date: '2026-04-02', happensAfter: [] }], nextCursor: null });
    expect((await memory.timeline({ before: '2026-05-01' })).items).toEqual(second.items);
    expect((await memory.timeline({ entity: 'rijksmuseum' })).items).toEqual(second.items);
  });

  it('places a late event between the nearest ones of other days', async () => {
    const { memory } = await open();
    const tell = (deed, day) => say(memory, `I ${deed} on ${day} April 2026.`, { at: '2026-05-10' });
    await tell('went to a concert', 2);
    await tell('visited a museum', 5);
    await tell('ran a marathon', 9);
    await tell('bought a kayak', 20);
    await memory.upkeep();
    await tell('painted the fence', 9);
    expect((await memory.upkeep()).ordered).toBe(1);

    const { items } = await memory.timeline();
    const entry = (word) => items.find(({ memory }) => memory.claim.includes(word));
    expect(entry('fence').happensAfter).toEqual([entry('museum').memory.id]);
    expect(entry('kayak').happensAfter).toContain(entry('fence').memory.id);
  });

  it('carries on after an interruption', async () => {
    const { memory } = await open();
    for (const text of [
      "I'm allergic to soy.",
      "I'm allergic to mustard.",
      'I speak Czech.',
      'I speak Welsh.',
    ])
      await say(memory, text);
    const stop = new AbortController();
    await expect(
      memory.upkeep({ signal: stop.signal, onProgress: () => stop.abort() }),
    ).rejects.toMatchObject({ code: 'aborted' });
    expect((await memory.upkeep()).insights).toBe(1);
    expect(await derived(memory)).toHaveLength(2);
  });
});
