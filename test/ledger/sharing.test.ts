import { describe, expect, it } from 'vitest';
import { testCli } from '../support/cli.js';
import { databases } from '../support/databases.js';
import { claims, say, testStore } from '../support/stores.js';

describe.each(databases)('sharing one store on $name', ({ create }) => {
  it("shows a caller nothing of another subject's, by id either", async () => {
    const store = await testStore({ database: await create() });
    const [own, other] = [store.subject('own'), store.subject('other')];
    const [, { episodeIds }] = await Promise.all([
      say(own, 'I live in Cusco.'),
      say(other, 'I live in Hobart.'),
    ]);
    const [{ id }] = (await other.list()).items;

    const attempts = [
      ...['show', 'history', 'retract', 'resolve', 'confirm', 'separate'].map(
        (method) => () => own[method](id),
      ),
      () => own.correct(id, 'I live in Lima.'),
      () => own.feedback(id, 'harmful'),
      () => own.move(id, 'elsewhere'),
      () => own.erase({ memoryId: id }),
      () => own.episodes(episodeIds[0]),
      () => own.entity('Hobart'),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: 'not_found' });
    expect(await claims(own)).toEqual([expect.stringContaining('Cusco')]);
    expect((await own.recall('Hobart')).hits).toEqual([]);
    expect(await claims(other)).toEqual([expect.stringContaining('Hobart')]);
  });

  it('loses nothing when two processes add one fact and correct one memory', async () => {
    const cli = testCli({ SEDIMENT_DB: await create() });
    await Promise.all(
      ['a', 'b'].map((chat) => cli.json(['add', '--conversation', chat, 'I live in Cusco.'])),
    );
    const { items } = await cli.json(['list']);
    expect(items.map(({ evidence }) => evidence.length)).toEqual([2]);

    const runs = await Promise.all(
      ['Lima', 'Tacna'].map((city) => cli.run(['correct', items[0].id, `I live in ${city}.`])),
    );
    const applied = runs.filter(({ code }) => code === 0).length;
    expect((await cli.json(['list'])).items).toMatchObject([{ claim: expect.stringMatching(/Lima|Tacna/) }]);
    expect((await cli.json(['history', items[0].id])).items).toHaveLength(1 + applied);
    // A correction that lost the race is told so, and waits for review.
    for (const { stderr } of runs.filter(({ code }) => code !== 0))
      expect(stderr).toMatch(/waits for review/);
  });
});
