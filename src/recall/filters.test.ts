import { describe, expect, it } from 'vitest';
import { databases } from '../../test/support/databases.js';
import { say, testStore, testSubject } from '../../test/support/stores.js';

const texts = async (memory, query, options = {}) =>
  (await memory.recall(query, options)).hits.map(({ text }) => text);

/** More than any shortlist holds, and each a better match than the text that is wanted. */
const crowd = (at?: string) =>
  Array.from({ length: 300 }, (_, number) => ({
    role: 'user' as const,
    content: `kiln firing ${number}`,
    at,
  }));
const WANTED = 'somebody once mentioned the kiln among many other unrelated workshop things';

describe.each(databases)('what recall may see on $name', ({ create }) => {
  it('applies metadata, time and scope before the cut', async () => {
    const store = await testStore({ database: await create() });
    const studio = store.subject('potter', { scope: 'studio' });
    const home = store.subject('potter', { scope: 'home' });
    await home.add([{ role: 'user', content: WANTED, at: '2025-01-01T10:00Z' }], { metadata: { box: 7 } });
    await studio.add(crowd('2025-06-01T10:00Z'), { metadata: { box: 8 } });

    const owner = store.subject('potter', { scope: '*' });
    expect(await texts(owner, 'kiln firing')).not.toContain(WANTED);
    expect(await texts(owner, 'kiln firing', { where: { box: 7 } })).toEqual([WANTED]);
    expect(await texts(owner, 'kiln firing', { where: { box: '7' } })).toEqual([]);
    expect(await texts(owner, 'kiln firing', { asOf: '2025-03-01' })).toEqual([WANTED]);
    expect(await texts(home, 'kiln firing')).toEqual([WANTED]);
    expect(await texts(store.subject('stranger', { scope: '*' }), 'kiln firing')).toEqual([]);
  });

  it('finds the one memory behind a crowd of better messages, and fills a long page', async () => {
    const { memory } = await testSubject({ database: await create() });
    await memory.remember('The kiln belongs to the evening class.');
    await memory.add(crowd());
    expect(await texts(memory, 'kiln firing', { only: 'memories' })).toEqual([
      expect.stringMatching(/evening/),
    ]);
    expect(await texts(memory, 'kiln firing', { limit: 250 })).toHaveLength(250);
  });

  it('tells what was true then from what was known then', async () => {
    let now = '2026-02-01T00:00Z';
    const { memory } = await testSubject({ database: await create(), clock: () => new Date(now) });
    await say(memory, 'I live in Porto.', { at: '2026-01-10T10:00Z' });
    now = '2026-04-01T00:00Z';
    await say(memory, 'I live in Ghent.', { at: '2023-05-10T10:00Z' });
    await say(memory, 'I live in Turin.', { at: '2026-03-10T10:00Z' });

    const home = async (view) =>
      (await texts(memory, 'Where do I live?', { only: 'memories', ...view })).join();
    expect(await home({})).toMatch(/^[^,]*Turin[^,]*$/);
    expect(await home({ asOf: '2024-01-01' })).toMatch(/^[^,]*Ghent[^,]*$/);
    expect(await home({ knownAt: '2026-03-20' })).toMatch(/^[^,]*Porto[^,]*$/);
    expect(await texts(memory, 'Ghent Turin', { knownAt: '2026-03-20' })).toEqual([]);
  });

  it('puts the current value above the words that it replaced, and marks those', async () => {
    const { memory } = await testSubject({ database: await create() });
    await say(memory, 'I work at Larkfield.', { at: '2025-01-10T10:00Z' });
    await say(memory, "I'm employed by Tidewell now.", { at: '2025-04-10T10:00Z' });
    const { hits } = await memory.recall('Where do I work?');
    expect(hits[0]).toMatchObject({ type: 'memory', text: expect.stringContaining('Tidewell') });
    expect(hits.slice(1)).toMatchObject([{ type: 'episode', outdated: true, text: 'I work at Larkfield.' }]);
  });

  it('brings up no newer value that the metadata filter hides', async () => {
    const { memory } = await testSubject({ database: await create() });
    for (const [content, at, app] of [
      ['I live in Tartu.', '2025-01-10T10:00Z', 'old'],
      ['I moved to Riga.', '2025-04-10T10:00Z', 'new'],
    ]) {
      await memory.add([{ role: 'user', content, at }], { metadata: { app } });
      await memory.consolidate();
    }
    const { hits } = await memory.recall('Where do I live?', { where: { app: 'old' } });
    expect(hits).toMatchObject([{ text: 'I live in Tartu.', outdated: true }]);
  });

  it('marks the words of a corrected or retracted memory as outdated', async () => {
    const { memory } = await testSubject({ database: await create() });
    await memory.remember('Deploys happen on Tuesdays.');
    const [{ id }] = (await memory.list()).items;
    await memory.correct(id, 'Deploys happen on Mondays.');
    expect((await memory.recall('When do deploys happen?')).hits).toMatchObject([
      { type: 'memory', text: expect.stringContaining('Mondays') },
      { type: 'episode', outdated: true, text: expect.stringContaining('Tuesdays') },
    ]);

    await memory.retract(id);
    const { hits } = await memory.recall('When do deploys happen?');
    expect(hits).toMatchObject([{ outdated: true }, { outdated: true }]);
  });

  it('gives a memory and its evidence as one hit', async () => {
    const { memory } = await testSubject({ database: await create() });
    await say(memory, 'I am allergic to walnuts.', { conversation: 'a' });
    await say(memory, 'I am allergic to walnuts.', { conversation: 'b' });
    expect((await memory.recall('walnuts')).hits).toMatchObject([{ memory: { evidence: [{}, {}] } }]);
    expect(await texts(memory, 'walnuts', { only: 'episodes' })).toHaveLength(2);
  });

  it('keeps up with what another store adds, edits and erases', async () => {
    const database = await create();
    const { memory: reader } = await testSubject({ database });
    const { memory: writer } = await testSubject({ database });
    const write = (id, content) => writer.add([{ id, role: 'user', content }], { conversation: id });
    await write('one', 'ferry at dawn');
    expect(await texts(reader, 'ferry')).toEqual(['ferry at dawn']);

    await writer.add(crowd());
    await write('two', 'ferry at dusk');
    expect((await texts(reader, 'ferry')).sort()).toEqual(['ferry at dawn', 'ferry at dusk']);
    await write('two', 'tram at dusk');
    expect(await texts(reader, 'ferry')).toEqual(['ferry at dawn']);
    await writer.erase({ everything: true });
    await write('three', 'ferry at noon');
    expect(await texts(reader, 'ferry tram kiln')).toEqual(['ferry at noon']);
  });
});
