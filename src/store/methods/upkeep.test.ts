import { describe, expect, it } from 'vitest';
import { databases } from '../../../test/support/databases.js';
import { rawContents } from '../../../test/support/raw-contents.js';
import { claims, say, testSubject } from '../../../test/support/stores.js';

const DAY_MS = 86_400_000;
const idOf = ({ results }) => results[0].affected[0].memoryId;
const names = async (memory) => (await memory.entities()).items.map(({ name }) => name).sort();

describe.each(databases)('on $name', ({ create }) => {
  const open = async (options) => testSubject({ database: await create(), ...options });

  describe('decay and feedback', () => {
    it('lets a memory fade until it is confirmed, and finds it all the same', async () => {
      let now = Date.UTC(2026, 0, 1);
      const { memory } = await open({ clock: () => new Date(now) });
      const id = idOf(await memory.remember('The lift is out of order.', { permanence: 'volatile' }));
      now += 60 * DAY_MS;
      expect(await memory.show(id)).toMatchObject({
        vitality: 'fading',
        strength: expect.closeTo(Math.exp(-1.8)),
      });
      now += 60 * DAY_MS;
      expect((await memory.recall('is the lift working?')).hits[0].memory).toMatchObject({
        id,
        vitality: 'dormant',
      });
      expect(await memory.confirm(id)).toMatchObject({ vitality: 'fresh', strength: 1 });
    });

    it('matures a rule on feedback, and turns a harmful one into a warning', async () => {
      let now = Date.UTC(2026, 0, 1);
      const { memory } = await open({ clock: () => new Date(now) });
      const rule = async (text) => idOf(await memory.remember(text, { kind: 'rule' }));
      const maturityAfter = async (id, verdict, times) => {
        for (let count = 0; count < times; count++) await memory.feedback(id, verdict);
        return (await memory.show(id)).maturity;
      };
      const [good, bad] = [await rule('Run the linter before a commit.'), await rule('Skip slow tests.')];

      expect([
        await maturityAfter(good, 'helpful', 4),
        await maturityAfter(good, 'helpful', 1),
        await maturityAfter(good, 'helpful', 10),
      ]).toEqual(['candidate', 'established', 'established']);
      now += 30 * DAY_MS;
      expect((await memory.show(good)).maturity).toBe('proven');
      expect([await maturityAfter(bad, 'harmful', 2), await maturityAfter(bad, 'harmful', 1)]).toEqual([
        'candidate',
        'anti_pattern',
      ]);
    });
  });

  describe('move', () => {
    it('takes a memory, its series and its feedback to another scope', async () => {
      const { store, memory } = await open();
      const project = store.subject('tester', { scope: 'project' });
      await say(project, 'I live in Graz.', { at: '2024-01-01' });
      await say(project, 'I live in Cork.', { at: '2025-01-01' });
      const [{ id }] = (await project.list()).items;
      await project.feedback(id, 'helpful');

      expect(await project.move(id, 'global')).toMatchObject({ id, scope: 'global', helpful: 1 });
      expect((await memory.history(id)).items).toHaveLength(2);
      expect((await memory.recall('Cork')).hits).toMatchObject([{ memory: { id } }]);
    });

    it('joins the series that it meets there, and leaves insights behind as stale', async () => {
      const { store, memory } = await open();
      const project = store.subject('tester', { scope: 'project' });
      await say(memory, 'I live in Quito.', { at: '2023-01-01' });
      await say(project, 'I live in Graz.', { at: '2024-01-01' });
      await say(project, 'I live in Cork.', { at: '2025-01-01' });
      await project.upkeep();
      await project.move(
        (await project.list({ kinds: ['fact'], onlyScope: 'project' })).items[0].id,
        'global',
      );

      expect(await claims(project)).toEqual([expect.stringContaining('Cork')]);
      const [stale] = (await project.list({ all: true, kinds: ['insight'] })).items;
      expect((await project.retract(stale.id)).action).toBe('applied');
    });

    it('is not for agents, and needs one scope', async () => {
      const { store, memory } = await open();
      const id = idOf(await memory.remember('I speak Czech.'));
      await expect(memory.move(id, '*')).rejects.toMatchObject({ code: 'invalid_input' });
      await expect(store.subject('tester', { writer: 'agent' }).move(id, 'own')).rejects.toMatchObject({
        code: 'forbidden',
      });
    });
  });

  describe('entities', () => {
    it('merges two, and parts them again', async () => {
      const { memory } = await open();
      await memory.remember('Bob works at Norvale.');
      await memory.remember('Robert speaks Czech.');

      expect(await memory.merge('bob', 'Robert')).toMatchObject({
        name: 'Robert',
        aliases: ['Bob'],
        memories: 2,
      });
      expect(await claims(memory, { entity: 'Bob' })).toHaveLength(2);
      expect(await memory.entity('Robert')).toMatchObject({
        relations: [{ from: { name: 'Robert' }, predicate: 'works_at', to: { name: 'Norvale' } }],
        neighbours: expect.arrayContaining([expect.objectContaining({ name: 'Norvale' })]),
      });
      expect((await memory.merge('Robert', 'Bob')).name).toBe('Robert');

      expect(await memory.unmerge('Bob')).toMatchObject({ name: 'Robert', aliases: [], memories: 1 });
      expect(await claims(memory, { entity: 'Bob' })).toHaveLength(1);
      await expect(memory.unmerge('Bob')).rejects.toMatchObject({ code: 'invalid_input' });
    });

    it('lets a value said under one name replace one said under another', async () => {
      const { memory } = await open();
      await memory.remember('Robert lives in Graz.');
      await memory.merge('Bobby', 'Robert');
      await memory.remember('Bobby lives in Cork.');
      expect(await claims(memory)).toEqual(['Bobby lives in Cork.']);
    });

    it('keeps near names apart, and a scope to itself', async () => {
      const { store, memory } = await open();
      await memory.remember('Marta lives in Graz.');
      await memory.remember('Martha lives in Graz.');
      await store.subject('tester', { scope: 'project' }).remember('Ines lives in Cork.');
      expect(await names(memory)).toEqual(['Graz', 'Marta', 'Martha']);
      await expect(memory.entity('Ines')).rejects.toMatchObject({ code: 'not_found' });
      expect((await memory.entities({ search: 'rth' })).items).toMatchObject([{ name: 'Martha' }]);
    });

    it('erases a name and its aliases, and keeps what was merged into it together', async () => {
      const database = await create();
      const { store, memory } = await testSubject({ database });
      const id = idOf(await memory.remember('Bartholomew lives in Graz.'));
      await memory.remember('Barry works at Norvale.');
      await memory.remember('Bert works at Pellam.');
      for (const name of ['Barry', 'Bert', 'Tolly']) await memory.merge(name, 'Bartholomew');

      await memory.erase({ memoryId: id });
      expect(await memory.entity('Bert')).toMatchObject({ name: 'Barry', aliases: ['Bert'] });
      expect(await rawContents(store, database)).not.toMatch(/bartholomew|tolly/);
    });
  });

  describe('predicates', () => {
    it('makes an attribute single-valued, for this subject only', async () => {
      const { store, memory } = await open();
      const other = store.subject('other');
      await memory.definePredicate({ name: 'speaks', cardinality: 'one' });
      for (const subject of [memory, other])
        for (const language of ['Czech', 'Welsh']) await say(subject, `I speak ${language}.`);

      expect(await claims(memory)).toEqual([expect.stringContaining('Welsh')]);
      expect(await claims(other)).toHaveLength(2);
      expect((await memory.predicates()).items.filter(({ name }) => name === 'speaks')).toMatchObject([
        { cardinality: 'one' },
      ]);
    });

    it("refuses a name that is another predicate's", async () => {
      const { memory } = await open();
      await expect(memory.definePredicate({ name: 'abode', aliases: ['Lives in'] })).rejects.toThrow(
        /"lives_in" is a name of/,
      );
    });
  });
});
