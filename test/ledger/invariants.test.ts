import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../support/arbitrary-text.js';
import { databases } from '../support/databases.js';
import { claims, testStore } from '../support/stores.js';

const sentence = fc.oneof(
  fc.constantFrom('Graz', 'Cork', 'Quito').map((city) => `I live in ${city}.`),
  fc.constantFrom('Norvale', 'Pellam').map((firm) => `I work at ${firm}.`),
  fc.constantFrom('soy', 'mustard').map((food) => `I'm allergic to ${food}.`),
  fc.constantFrom('I love jazz.', "I don't like jazz.", 'Thanks! 🙂', 'What time is it in 東京?'),
);

const chats = fc
  .uniqueArray(
    fc.record({
      day: fc.integer({ min: 0, max: 700 }),
      sentences: fc.array(sentence, { minLength: 1, maxLength: 2 }),
    }),
    {
      selector: ({ day }) => day,
      minLength: 2,
      maxLength: 6,
    },
  )
  .map((list) =>
    list.map(({ day, sentences }) => ({
      conversation: `day-${day}`,
      message: {
        id: 'm',
        role: 'user',
        content: sentences.join(' '),
        at: new Date(Date.UTC(2023, 0, 1 + day)),
      },
    })),
  );

async function tell(memory, told) {
  for (const { conversation, message } of told) {
    await memory.add([message], { conversation });
    await memory.consolidate();
  }
}

const everything = async (memory) => (await memory.list({ all: true, limit: 1000 })).items;

describe.each(databases)("the ledger's invariants on $name", ({ create }) => {
  /** Each run of a property gets subjects of its own in one store. */
  async function holds(arbitrary, check) {
    const now = new Date('2026-01-01');
    const store = await testStore({ database: await create(), clock: () => now });
    let subjects = 0;
    const fresh = () => store.subject(`subject-${subjects++}`);
    await fc.assert(
      fc.asyncProperty(arbitrary, (value) => check(fresh, value)),
      { ...seeded, numRuns: 12 },
    );
  }

  it('gives every memory evidence whose quote is in its episode, after an erasure too', () =>
    holds(fc.tuple(chats, fc.nat()), async (fresh, [told, pick]) => {
      const memory = fresh();
      await tell(memory, [
        ...told,
        { conversation: 'last', message: { role: 'user', content: 'I speak Welsh. I have a canary.' } },
      ]);
      await memory.upkeep();
      const before = await everything(memory);
      await memory.erase({ memoryId: before[pick % before.length].id });
      const left = await everything(memory);
      expect(left).not.toEqual([]);
      for (const { evidence } of left) {
        expect(evidence).not.toEqual([]);
        for (const { episodeId, start, end, quote } of evidence) {
          expect((await memory.episodes(episodeId)).items[0].text.slice(start, end)).toBe(quote);
        }
      }
    }));

  it('changes nothing on a replay', () =>
    holds(chats, async (fresh, told) => {
      const memory = fresh();
      await tell(memory, told);
      const before = [await everything(memory), await memory.status()];
      await tell(memory, told.toReversed());
      expect([await everything(memory), await memory.status()]).toEqual(before);
    }));

  it('never rewrites a change', () =>
    holds(
      fc.tuple(chats, fc.array(fc.constantFrom('correct', 'resolve', 'retract'), { maxLength: 3 })),
      async (fresh, [told, edits]) => {
        const memory = fresh();
        const written = ({ changeId, claim, kind, state, changeReason, recordedAt }) => ({
          changeId,
          claim,
          kind,
          state,
          changeReason,
          recordedAt,
        });
        await memory.remember('The spare key is under the fern.');
        await tell(memory, told.slice(0, 2));
        const before = await everything(memory);
        expect(before).not.toEqual([]);

        await tell(memory, told.slice(2));
        for (const [index, { id }] of before.slice(0, edits.length).entries()) {
          await (edits[index] === 'correct'
            ? memory.correct(id, 'I live in Malmö.')
            : memory[edits[index]](id));
        }
        for (const old of before)
          expect(written(await memory.show(old.id, { changeId: old.changeId }))).toEqual(written(old));
      },
    ));

  it('reaches the same current values in any order of arrival', () =>
    holds(
      chats.chain((told) =>
        fc.tuple(fc.constant(told), fc.shuffledSubarray(told, { minLength: told.length })),
      ),
      async (fresh, [told, shuffled]) => {
        const [one, other] = [fresh(), fresh()];
        await tell(one, told);
        await tell(other, shuffled);
        expect((await claims(other)).sort()).toEqual((await claims(one)).sort());
      },
    ));
});
