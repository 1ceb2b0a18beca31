import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { databases, scratchFolder } from '../support/databases.js';
import { rawContents } from '../support/raw-contents.js';
import { stage } from '../support/staging.js';
import { claims, say, TRAINED, testStore, testSubject } from '../support/stores.js';

describe.each(databases)('erasure on $name', ({ create }) => {
  async function open(options) {
    const database = await create();
    const { store, memory } = await testSubject({ database, ...options });
    return { store, memory, contents: () => rawContents(store, database) };
  }

  it('removes one subject whole, and nothing of another', async () => {
    const { store, memory, contents } = await open();
    const other = store.subject('other');
    for (let index = 0; index < 150; index++) await memory.remember(`Tank ${index} holds zebrafish.`);
    for (const text of ['I speak Czech.', 'I live in Brno.', "I'm allergic to kiwi."])
      await other.remember(text);
    expect(await contents()).toContain('zebrafish');

    expect(await memory.erase({ everything: true })).toMatchObject({ memories: 150, episodes: 150 });
    expect([await claims(memory), (await claims(other)).length]).toEqual([[], 3]);
    expect(await contents()).not.toContain('zebrafish');
    expect(() => store.subject('')).toThrow(/subject/);
  });

  it("blanks a memory's words in its message, and leaves the rest", async () => {
    const { memory, contents } = await open();
    const { episodeIds } = await say(memory, "I'm allergic to lupin. I live in Galway.");
    const { items } = await memory.list();
    await memory.erase({ memoryId: items.find(({ claim }) => claim.includes('lupin')).id });

    const [episode] = (await memory.episodes(episodeIds[0])).items;
    const [{ quote, start, end }] = (await memory.list()).items[0].evidence;
    expect(episode.text.slice(start, end)).toBe(quote);
    expect(quote).toContain('Galway');
    expect(await contents()).not.toContain('lupin');
  });

  it('names the older value that becomes current again', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Galway.', { at: '2024-01-01' });
    const { episodeIds } = await say(memory, 'I live in Tromsø.', { at: '2025-01-01' });
    const { restored } = await memory.erase({ episodeId: episodeIds[0] });
    expect(restored).toMatchObject([{ claim: expect.stringContaining('Galway') }]);
    expect(await claims(memory)).toEqual([restored[0].claim]);
  });

  it('rewords a memory after a surviving repeat, in its proposals too', async () => {
    const { memory, contents } = await open(TRAINED);
    const { episodeIds } = await say(memory, 'I adore sailing.', { conversation: 'a' });
    await say(memory, 'I love sailing.', { conversation: 'b' });
    const [{ id, evidence }] = (await memory.list()).items;
    expect(evidence).toHaveLength(2);
    await memory.resolve(id);
    await memory.reopen(id);

    await memory.erase({ episodeId: episodeIds[0] });
    expect(await claims(memory)).toEqual([expect.stringContaining('loves sailing')]);
    expect(await contents()).not.toContain('adore');
  });

  it('keeps no reason that was written from the erased words', async () => {
    const database = await create();
    const { store, memory, workspace } = await testSubject({ database });
    const first = await stage(workspace, 'The user loves sailing.', { said: 'I adore sailing.' });
    await memory.decide(first.id, { action: 'apply', reason: 'They wrote "adore".' });
    await stage(workspace, 'The user loves sailing.', { said: 'I love sailing.' });
    await memory.consolidate();

    await memory.erase({ episodeId: first.evidence[0].episodeId });
    expect(await claims(memory)).toEqual(['The user loves sailing.']);
    expect(await rawContents(store, database)).not.toContain('adore');
  });

  it('erases only the named message, after an export was merged in', async () => {
    const [{ memory }, other] = [await open(), await open()];
    const { episodeId } = await memory.remember('The ferry leaves at nine.');
    await other.memory.remember('The bakery is shut on Mondays.');
    const path = join(scratchFolder(), 'export.jsonl');
    await other.memory.export(path);
    await memory.import(path);

    expect(await memory.erase({ episodeId })).toMatchObject({ episodes: 1 });
    expect(await claims(memory)).toEqual([expect.stringContaining('bakery')]);
  });

  it('stops a replay from bringing a message back, but not the person from saying it again', async () => {
    const { memory } = await open();
    const message = { id: 'm1', conversation: 'chat' };
    await say(memory, 'I live in Galway.', message);
    await memory.erase({ conversation: 'chat', externalId: 'm1' });
    expect((await say(memory, 'I live in Galway.', message)).added).toBe(0);
    await say(memory, 'I live in Galway.', { ...message, id: 'm2' });
    expect(await claims(memory)).toHaveLength(1);
  });

  it.each([
    [{ speaker: 'Wren' }],
    [{ where: { source: 'survey' } }],
    [{ before: '2024-06-01' }],
    [{ conversation: 'old' }],
  ])('selects by %j', async (selector) => {
    const { memory, contents } = await open();
    await say(memory, 'I live in Galway.', {
      name: 'Wren',
      at: '2024-01-01',
      conversation: 'old',
      metadata: { source: 'survey' },
    });
    await say(memory, 'I live in Perth.', { name: 'Ash', at: '2025-01-01', conversation: 'new' });

    expect(await memory.erase({ ...selector, dryRun: true })).toMatchObject({ episodes: 1, memories: 1 });
    expect(await claims(memory)).toHaveLength(2);
    await memory.erase(selector);
    expect(await claims(memory)).toEqual([expect.stringContaining('Perth')]);
    expect(await contents()).not.toMatch(/galway|wren|survey/);
  });

  it('keeps only cited quotes under retention', async () => {
    const { memory, contents } = await open();
    await memory.add([
      { role: 'user', content: 'Can you explain photosynthesis? I live in Galway.', at: '2020-01-01' },
      { role: 'assistant', content: 'Chlorophyll absorbs light.', at: '2020-01-01' },
    ]);
    await memory.erase({ before: '2021-01-01', keep: 'memories' });
    expect((await memory.list()).items).toMatchObject([
      { evidence: [{ quote: expect.stringContaining('Galway') }] },
    ]);
    expect(await contents()).not.toMatch(/photosynth|chlorophyl/);
  });

  it.each([
    {},
    { everything: false },
    { where: {} },
    { speaker: '' },
    { conversation: 'a', speaker: 'b' },
    { keep: 'memories', everything: true },
  ])('refuses the selector %j', async (selector) => {
    const { memory } = await open();
    await expect(memory.erase(selector)).rejects.toMatchObject({ code: 'invalid_input' });
  });

  it('never stores a secret or a private span, and keeps the fact beside them', async () => {
    const { memory, contents } = await open();
    const token = `ghp_${'a1B2'.repeat(9)}`;
    await say(
      memory,
      `export GITHUB_TOKEN=${token}\n<private>the door code is marzipan</private>\nWe deploy on Tuesdays.`,
    );
    expect(await claims(memory)).toEqual([expect.stringContaining('Tuesdays')]);
    expect(await contents()).not.toMatch(/a1b2a1b2|marzipan/);
  });

  it('takes a corrected summary with its source too', async () => {
    const { store, memory, contents } = await open();
    await say(memory, 'I visited the Rijksmuseum yesterday.', { at: '2024-03-02' });
    await say(memory, 'I went to a pottery class yesterday.', { at: '2024-03-20' });
    await memory.upkeep();
    const { items } = await memory.list({ all: true });
    await memory.correct(items.find(({ kind }) => kind === 'summary').id, 'March was a busy month.');

    await memory.erase({
      memoryId: items.find(({ kind, claim }) => kind === 'event' && claim.includes('Rijks')).id,
    });
    expect((await contents()).includes('rijksmus')).toBe(false);
    expect((await store.doctor({ models: false })).ok).toBe(true);
  });

  it('takes a summary with its source, for good', async () => {
    const database = await create();
    const messages = [
      { id: 'm1', role: 'user', content: 'I visited the Rijksmuseum yesterday.', at: '2024-03-02' },
      { id: 'm2', role: 'user', content: 'I went to a pottery class yesterday.', at: '2024-03-20' },
    ];
    const first = await testStore({ database });
    await first.subject('tester').add(messages, { conversation: 'chat' });
    await first.subject('tester').consolidate();
    expect((await first.subject('tester').upkeep()).summaries).toBe(1);
    await first.subject('tester').erase({ conversation: 'chat', externalId: 'm1' });
    await first.close();

    const { store, memory } = await testSubject({ database });
    await memory.add(messages, { conversation: 'chat' });
    await memory.consolidate();
    await memory.upkeep();
    expect(await claims(memory, { all: true })).toEqual([expect.stringContaining('pottery')]);
    expect(await rawContents(store, database)).not.toContain('rijksmus');
  });
});
