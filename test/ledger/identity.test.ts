import { describe, expect, it } from 'vitest';
import { databases } from '../support/databases.js';
import { claims, testSubject } from '../support/stores.js';

const turn = (index) => ({
  role: index % 2 ? 'assistant' : 'user',
  content: `This is turn number ${index}.`,
});

describe.each(databases)('the identity of a message on $name', ({ create }) => {
  const open = async () => (await testSubject({ database: await create() })).memory;

  it.each([
    ['with ids', (index) => ({ ...turn(index), id: `t${index}` })],
    ['without ids', turn],
  ])('reads each turn once when a growing transcript is sent again, %s', async (_, message) => {
    const memory = await open();
    let read = 0;
    for (let length = 1; length <= 50; length++) {
      const transcript = Array.from({ length }, (_, index) => message(index));
      expect(await memory.add(transcript, { conversation: 'chat' })).toMatchObject({
        added: 1,
        skipped: length - 1,
      });
      read += (await memory.consolidate()).episodes;
    }
    expect(read).toBe(50);
  });

  it('appends only the new part of a sliding window', async () => {
    const memory = await open();
    await memory.add([0, 1, 2, 3].map(turn), { conversation: 'chat' });
    expect(await memory.add([2, 3, 4, 5].map(turn), { conversation: 'chat' })).toMatchObject({
      added: 2,
      skipped: 2,
    });
  });

  it('tells a new transcript from the erased one whose name it takes', async () => {
    const memory = await open();
    const send = async (indexes) => (await memory.add(indexes.map(turn), { conversation: 'chat' })).added;
    await send([0, 1, 2, 3, 4, 5]);
    await memory.erase({ conversation: 'chat' });

    expect(await send([0, 1, 2, 3, 4, 5])).toBe(0);
    const growing = [];
    for (const length of [2, 4, 6, 8])
      growing.push(await send([10, 11, 12, 13, 14, 15, 16, 17].slice(0, length)));
    expect(growing).toEqual([2, 2, 2, 2]);
  });

  it.each([
    ['all', '2030-01-01'],
    ['the beginning', '2020-01-07'],
  ])('loses no new turns once %s of a conversation is erased', async (_, before) => {
    const memory = await open();
    const old = [0, 1, 2, 3, 4, 5, 6, 7].map((index) => ({ ...turn(index), at: `2020-01-0${index + 1}` }));
    await memory.add(old, { conversation: 'chat' });
    await memory.erase({ before });

    expect((await memory.add(old, { conversation: 'chat' })).added).toBe(0);
    for (const first of [10, 14])
      expect(
        (
          await memory.add(
            [0, 1, 2, 3].map((index) => turn(first + index)),
            { conversation: 'chat' },
          )
        ).added,
      ).toBe(4);
  });

  it('appends everything that has neither an id nor a conversation', async () => {
    const memory = await open();
    await memory.add('Hello there.');
    expect((await memory.add('Hello there.')).added).toBe(1);
  });

  it('takes new text under a known id for an edit, and retracts what rested on the old text', async () => {
    const memory = await open();
    const edit = async (content) => {
      await memory.add([{ id: 'm1', role: 'user', content }], { conversation: 'chat' });
      await memory.consolidate();
    };
    await edit("I'm allergic to sesame.");
    await edit("I'm allergic to celery.");

    expect(await claims(memory)).toEqual([expect.stringContaining('celery')]);
    expect(await claims(memory, { states: ['retracted'] })).toEqual([expect.stringContaining('sesame')]);
    expect((await memory.recall('sesame', { only: 'episodes' })).hits).toEqual([]);
  });

  it('keeps a memory through an edit when other words support it', async () => {
    const memory = await open();
    const said = { role: 'user', content: "I'm allergic to sesame." };
    await memory.add(
      [
        { ...said, id: 'a' },
        { ...said, id: 'b' },
      ],
      { conversation: 'chat' },
    );
    await memory.consolidate();
    await memory.add([{ id: 'a', role: 'user', content: 'Hello.' }], { conversation: 'chat' });

    const { items } = await memory.list();
    expect(items.map(({ evidence }) => evidence.map(({ externalId }) => externalId))).toEqual([['b']]);
  });

  it.each([
    [{ role: 'robot', content: 'x' }, /messages\[1\]\.role/],
    [{ role: 'user', content: 7 }, /messages\[1\]\.content/],
    [{ role: 'user', content: 'x', at: '2026-02-30' }, /messages\[1\]\.at.*2026-02-30/],
    [{ role: 'user', content: 'x', metadata: { nested: {} } }, /messages\[1\]\.metadata/],
    [{ role: 'user', content: 'x'.repeat(1_000_001) }, /messages\[1\]\.content/],
  ])('stores nothing of a batch with a bad message, and names the place (%#)', async (bad, place) => {
    const memory = await open();
    await expect(memory.add([turn(0), bad])).rejects.toThrow(place);
    expect((await memory.status()).episodes).toBe(0);
  });

  it('keeps text with NUL or half an emoji', async () => {
    const memory = await open();
    await memory.add('quokka \0 and \ud83d here');
    expect((await memory.recall('quokka')).hits[0].text).toBe('quokka \uFFFD and \uFFFD here');
  });
});
