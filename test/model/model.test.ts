import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seeded } from '../support/arbitrary-text.js';
import { databases } from '../support/databases.js';
import { claims, say, testStore } from '../support/stores.js';
import { head, Model } from './model.js';
import { anyStep, CITIES, type World } from './steps.js';

/** Raise it to search longer. */
const RUNS = Number(process.env.SEDIMENT_TEST_RUNS ?? 8);

async function expectAgreement({ model, memory }: World) {
  const { items } = await memory.list();
  const current = items.map(({ claim, evidence }) => {
    const city = CITIES.find((name) => claim.includes(name));
    return city
      ? `${evidence[0].speaker} ${city} ${evidence.map(({ externalId }) => externalId).sort()}`
      : claim;
  });
  const homes = model.homes().map(({ speaker, city, cited }) => `${speaker} ${city} ${cited.sort()}`);
  const active = model.notes.map(head).filter(({ state }) => state === 'active');
  expect(current.sort()).toEqual([...homes, ...active.map(({ claim }) => claim)].sort());

  const unread = [...model.messages.values()].filter(({ read }) => !read);
  expect(await memory.status()).toMatchObject({ pendingEpisodes: unread.length });
  expect((await memory.candidates()).items.map(({ id }) => id)).toEqual(model.proposals.map(({ id }) => id));
}

async function expectSameHistory({ model, memory }: World) {
  for (const { id, changes } of model.notes)
    expect((await memory.history(id)).items).toMatchObject(changes.toReversed());
  for (const city of CITIES) {
    const { hits } = await memory.recall(city, { only: 'episodes', limit: 50 });
    const found = hits.filter(({ text }) => text.includes(city)).map(({ episode }) => episode.externalId);
    expect(found.sort()).toEqual(
      [...model.messages].flatMap(([id, said]) => (said.city === city ? id : [])).sort(),
    );
  }
}

describe.each(databases)('on $name', ({ create }) => {
  test('any sequence of calls leaves what a plain model says, and nothing for doctor', {
    timeout: RUNS * 30_000,
  }, async () => {
    const database = await create();
    let store = await testStore({ database });
    await say(store.subject('bystander'), 'I live in Porto.');
    let subjects = 0;

    const property = fc.asyncProperty(fc.array(anyStep, { maxLength: 50, size: 'max' }), async (steps) => {
      const subject = `subject ${++subjects}`;
      let lockers = 100;
      const world: World = {
        model: new Model(),
        store,
        memory: store.subject(subject),
        freshText: () => `Locker ${++lockers} is blue.`,
        async restart() {
          await store.close();
          store = await testStore({ database });
          Object.assign(world, { store, memory: store.subject(subject) });
        },
      };
      for (const step of steps) {
        await step.run(world);
        await expectAgreement(world);
      }
      await expectSameHistory(world);
      await world.memory.add('Goodbye');
      const { checks } = await store.doctor({ subject, models: false });
      expect(checks.flatMap(({ findings }) => findings)).toEqual([]);
    });
    await fc.assert(property, { ...seeded, numRuns: RUNS });
    expect(await claims(store.subject('bystander'))).toEqual([expect.stringContaining('Porto')]);
  });
});
