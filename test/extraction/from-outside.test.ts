import { describe, expect, it } from 'vitest';
import { databases } from '../support/databases.js';
import { fact, NO_FACTS, reasonsOf, shownId } from '../support/extracting.js';
import { claims, testStore } from '../support/stores.js';

describe.each(databases)('an extraction from outside, on $name', ({ create }) => {
  async function setUp() {
    const store = await testStore({ database: await create() });
    const memory = store.subject('maya', { speaker: 'Maya' });
    const add = async (text: string, to = memory) => (await to.add(text)).episodeIds;
    return { store, memory, add };
  }
  const home = (ids: string[], fields = {}) =>
    fact('lives_in', 'Porto', { evidence_episode_ids: ids, ...fields });

  it('answers the prompt with the ids that it shows, batch after batch', async () => {
    const { memory, add } = await setUp();
    await add('I live in Porto. I work at Tidewell.');
    const first = await memory.extractionPrompt();
    const reply = {
      new_facts: [home(first.episodeIds, { entity_id: shownId(first.user, 'Maya (person)') })],
    };
    await memory.applyExtraction(`Sure:\n${JSON.stringify(reply)}`, { episodeIds: first.episodeIds });
    expect(await memory.extractionPrompt()).toBeNull();

    await add('I live in Ghent now. I work at Tidewell.');
    const { user, episodeIds } = await memory.extractionPrompt();
    const updated_facts = [
      { target_id: shownId(user, 'Porto'), content: 'Ghent', evidence_episode_ids: episodeIds },
    ];
    const report = await memory.applyExtraction(
      { updated_facts, confirmations: [shownId(user, 'works at')] },
      { episodeIds },
    );
    expect(report).toMatchObject({ applied: 1, rejected: 0, pending: 0 });
    expect((await claims(memory)).sort()).toEqual(['Maya lives in Ghent.', 'Maya works at Tidewell.']);
  });

  it('changes nothing when it is handed in twice', async () => {
    const { memory, add } = await setUp();
    const reply = { new_facts: [home(await add('I live in Porto.'))] };
    await memory.applyExtraction(reply);
    expect(await memory.applyExtraction(reply)).toMatchObject({ applied: 0, duplicates: 1 });
    expect((await memory.list()).items.map(({ evidence }) => evidence.length)).toEqual([1]);
  });

  it('leaves a message unread unless it was listed or yielded something', async () => {
    const { memory, add } = await setUp();
    const [porto, cello] = [await add('I live in Porto.'), await add('I play the cello.')];
    expect(await memory.applyExtraction({ new_facts: [home(porto), home(cello)] })).toMatchObject({
      rejected: 1,
      pending: 1,
    });
    expect(await memory.applyExtraction(NO_FACTS, { episodeIds: cello })).toMatchObject({ pending: 0 });
  });

  it.each([
    ['subject', 'other', {}],
    ['scope', 'maya', { scope: 'private' }],
  ])('cannot cite or change what belongs to another %s', async (_wall, subject, options) => {
    const { store, memory, add } = await setUp();
    const other = store.subject(subject, options);
    const theirs = await add('I live in Porto.', other);
    await other.consolidate();
    const [{ id }] = (await other.list()).items;
    const updated_facts = [
      { target_id: id, content: 'Ghent', evidence_episode_ids: await add('I live in Ghent now.') },
    ];
    const report = await memory.applyExtraction({
      new_facts: [home(theirs)],
      updated_facts,
      confirmations: [id],
    });
    expect(report).toMatchObject({ applied: 0, rejected: 3 });
    expect(reasonsOf(report).match(/not among the ids/g)).toHaveLength(3);
    await expect(memory.applyExtraction(NO_FACTS, { episodeIds: theirs })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  it('refuses what is no reply, and an agent that is not trusted', async () => {
    const { store, memory, add } = await setUp();
    const episodeIds = await add('I live in Porto.');
    for (const reply of ['Hello', '{"new_facts": [', { facts: [] }, [], null]) {
      await expect(memory.applyExtraction(reply, { episodeIds })).rejects.toMatchObject({
        code: 'invalid_input',
      });
    }
    const agent = store.subject('maya', { writer: 'agent' });
    await expect(agent.applyExtraction(NO_FACTS, { episodeIds })).rejects.toMatchObject({
      code: 'forbidden',
    });
    expect(await memory.applyExtraction({ new_facts: [null, 7, 'x', []] })).toMatchObject({
      rejected: 4,
      pending: 1,
    });
  });
});
