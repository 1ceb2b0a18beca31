import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Bookmarks } from '../../src/integrations/hooks/bookmarks.js';
import { erase } from '../../src/store/erasure.js';
import { databases, scratchFolder } from '../support/databases.js';
import { rawContents } from '../support/raw-contents.js';
import { applying, stage } from '../support/staging.js';
import { claims, say, testSubject } from '../support/stores.js';

describe.each(databases)('how far erasure reaches on $name', ({ create }) => {
  async function open() {
    const database = await create();
    const opened = await testSubject({ database });
    const within = (scope) => opened.store.subject('tester', { scope });
    const holds = async (word) => (await rawContents(opened.store, database)).includes(word);
    return { ...opened, database, within, holds };
  }
  const idOf = async (memory, word) =>
    (await memory.list()).items.find(({ claim }) => claim.includes(word)).id;

  it('matches metadata exactly, and refuses a value that was never stored', async () => {
    const { memory } = await open();
    const users = ['pk_customer_0000000001', 'pk_customer_0000000002', ' T1 ', 'T1'];
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    for (const user of [...users, secret]) await memory.add('Hello.', { metadata: { user } });
    for (const user of users) expect((await memory.erase({ where: { user } })).episodes).toBe(1);
    await expect(memory.erase({ where: { user: secret } })).rejects.toMatchObject({ code: 'invalid_input' });
    expect((await memory.erase({ where: { user: 'T2' } })).notices[0]).toMatch(/No message has/);
  });

  it('takes "__proto__" for a key like any other', async () => {
    const { memory } = await open();
    const odd = JSON.parse('{"__proto__":"x"}');
    await memory.add('The kiln is hot.', { metadata: { app: 'a' } });
    expect((await memory.recall('kiln', { where: odd })).hits).toEqual([]);
    await memory.add('The kiln is cold.', { metadata: { ...odd, app: 'a' } });
    expect((await memory.erase({ where: { ...odd, app: 'a' } })).episodes).toBe(1);
    expect((await memory.recall('kiln')).hits).toMatchObject([{ text: 'The kiln is hot.' }]);
  });

  it.each(['before', 'after'])(
    'takes a memory from every version of a message, by its id from %s an edit',
    async (when) => {
      const { store, memory, holds } = await open();
      await say(memory, 'I live in Zanzibar. I liek tea.', { id: '1' });
      const before = await idOf(memory, 'Zanzibar');
      await say(memory, 'I live in Zanzibar. I like tea.', { id: '1' });
      await memory.erase({ memoryId: when === 'before' ? before : await idOf(memory, 'Zanzibar') });
      expect(await holds('zanzibar')).toBe(false);
      expect(await claims(memory)).toEqual([expect.stringContaining('tea')]);
      expect((await store.doctor({ models: false })).ok).toBe(true);
    },
  );

  it('withdraws a message that is edited to be private', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Zanzibar.', { id: '1' });
    await say(memory, '', { id: '1' });
    expect(await claims(memory)).toHaveLength(1);
    await say(memory, '<private>I live in Zanzibar.</private>', { id: '1' });
    expect((await memory.recall('Zanzibar')).hits).toEqual([]);
  });

  it('stays within the scope that it is given', async () => {
    const { memory, within } = await open();
    for (const scope of ['global', 'projA', 'projB'])
      await say(within(scope), 'Hello there.', {
        name: 'Wren',
        at: '2024-01-01',
        conversation: 'chat',
        id: scope,
        metadata: { a: 1 },
      });
    for (const selector of [
      { everything: true },
      { before: '2025-01-01' },
      { speaker: 'Wren' },
      { conversation: 'chat' },
      { where: { a: 1 } },
    ]) {
      const counts = [];
      for (const each of [within('global'), within('projA'), within('*'), memory])
        counts.push((await each.erase({ ...selector, dryRun: true })).episodes);
      expect(counts).toEqual([1, 1, 3, 3]);
    }
  });

  it.each([undefined, 'chat'])(
    'gives each scope ids of its own, in conversation %s',
    async (conversation) => {
      const { within } = await open();
      const message = { id: '1', conversation };
      await say(within('projA'), 'I live in Leeds.', message);
      await say(within('projB'), 'I live in Perth.', message);
      expect(await claims(within('*'))).toHaveLength(2);
      await within('projA').erase({ everything: true });
      expect((await say(within('projA'), 'I live in Leeds.', message)).added).toBe(0);
      expect((await say(within('projC'), 'I live in Cork.', message)).added).toBe(1);
      expect(await claims(within('projB'))).toEqual([expect.stringContaining('Perth')]);
    },
  );

  it('lists echoes in a dry run, and takes them when asked', async () => {
    const { memory, holds } = await open();
    const { results } = await memory.remember('Never run migrations on Fridays.');
    await memory.add([
      { role: 'assistant', content: 'Noted: no migrations on Fridays. The kettle is on.' },
      { role: 'assistant', content: 'You could run a bath.' },
      { role: 'user', content: 'Are Fridays busy?' },
    ]);
    const selector = { memoryId: results[0].affected[0].memoryId };
    const { echoes } = await memory.erase({ ...selector, dryRun: true });
    expect(echoes).toMatchObject([{ text: expect.stringMatching(/^Noted/) }]);
    expect((await memory.erase({ ...selector, echoes: true })).echoes).toEqual(echoes);
    expect([
      await holds('migration'),
      await holds('kettle'),
      await holds('bath'),
      await holds('busy'),
    ]).toEqual([false, true, true, true]);
  });

  it('keeps no reason that quotes an erased message, and every other', async () => {
    const { memory, holds } = await open();
    const { episodeIds } = await say(memory, 'I live in Zanzibar.');
    await memory.remember('The office has a piano.');
    const [home, piano] = [await idOf(memory, 'Zanzibar'), await idOf(memory, 'piano')];
    await memory.correct(home, 'I live in Leeds.', { reason: 'Zanzibar was a joke.' });
    await memory.correct(piano, 'The office has a harp.', { reason: 'It went to "Zanzibar".' });
    await memory.resolve(piano, { reason: 'We sold it.' });
    await memory.erase({ episodeId: episodeIds[0] });
    expect([await holds('zanzibar'), await holds('we sold it')]).toEqual([false, true]);
  });

  it("leaves neither a scope's name nor its bookmarks", async () => {
    const { within, holds, workspace } = await open();
    const folder = scratchFolder();
    const own = {
      ...workspace,
      scope: 'skunkworks',
      namesScope: true,
      settings: { ...workspace.settings, hookFolder: folder },
    };
    for (const scope of ['skunkworks', 'other']) {
      await say(within(scope), 'I live in Leeds.');
      new Bookmarks(folder).mark({ subject: 'tester', scope, transcript: join(folder, scope) });
    }
    await erase(own, { everything: true });
    const bookmarks = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join();
    expect([await holds('skunkworks'), bookmarks.includes('skunkworks')]).toEqual([false, false]);
    expect(bookmarks).toContain('other');
    expect(await claims(within('other'))).toHaveLength(1);
  });

  /** Each writes a canary, and gives the selectors, any one of which must remove it. */
  const PATHS = {
    async message({ memory }, canary) {
      const details = {
        conversation: `c-${canary}`,
        name: `S${canary}`,
        id: canary,
        metadata: { [canary]: canary },
      };
      const { episodeIds } = await say(memory, `I live in ${canary}.`, details);
      return [
        { episodeId: episodeIds[0] },
        { conversation: details.conversation },
        { speaker: details.name },
        { where: details.metadata },
      ];
    },
    async unread({ memory }, canary) {
      const { episodeIds } = await memory.add(`${'A long log line. '.repeat(400)}${canary}`);
      return [{ episodeId: episodeIds[0] }];
    },
    async edit({ memory }, canary, key) {
      await say(memory, `I work at ${canary}.`, { id: '1', conversation: key });
      const { episodeIds } = await say(memory, 'Never mind.', {
        id: '1',
        conversation: key,
        metadata: { key },
      });
      return [{ episodeId: episodeIds[0] }, { conversation: key, externalId: '1' }, { where: { key } }];
    },
    async remember({ memory }, canary) {
      const { episodeId, results } = await memory.remember(`My sister works at ${canary}.`);
      return [{ episodeId }, { memoryId: results[0].affected[0].memoryId }];
    },
    async correction({ memory }, canary, key) {
      const [{ memoryId }] = (await memory.remember(`Tank ${key} holds carp.`)).results[0].affected;
      await memory.correct(memoryId, `Tank ${key} holds ${canary}.`, { reason: `It is ${canary}.` });
      await memory.retract(memoryId, { reason: `No more ${canary}.` });
      return [{ memoryId }];
    },
    async heldProposal({ store, memory }, canary, key) {
      const [{ memoryId }] = (await memory.remember(`Shelf ${key} holds jars.`)).results[0].affected;
      await store
        .subject('tester', { writer: 'agent' })
        .correct(memoryId, `Shelf ${key} holds ${canary}.`, { reason: canary });
      return [{ memoryId }];
    },
    async review({ memory, workspace }, canary, key) {
      const { id } = await stage(workspace, `Room ${key} is empty.`);
      const { affected } = await memory.decide(id, {
        action: 'apply',
        claim: `Room ${key} is let to ${canary}.`,
        reason: `Ask ${canary}.`,
      });
      const { evidence } = await memory.show(affected[0].memoryId);
      return [
        { memoryId: affected[0].memoryId },
        { episodeId: evidence.find(({ quote }) => quote.includes(canary)).episodeId },
      ];
    },
    async tool({ memory, workspace }, canary, key) {
      const candidate = await stage(workspace, `Van ${key} is called ${canary}.`);
      await memory.callTool(
        'MemoryApplyCandidate',
        applying(candidate, { change_reason: `Named ${canary}.` }),
      );
      return [{ episodeId: candidate.evidence[0].episodeId }];
    },
    async import({ memory }, canary, key) {
      const path = join(scratchFolder(), 'chat.jsonl');
      writeFileSync(
        path,
        JSON.stringify({ conversation: key, role: 'user', content: `My dog is called ${canary}.` }),
      );
      await memory.import(path);
      return [{ conversation: key }];
    },
    async restore({ memory }, canary, key) {
      const [other, path] = [(await testSubject()).memory, join(scratchFolder(), 'export.jsonl')];
      await say(other, `My cat is called ${canary}.`, { conversation: key });
      await other.export(path);
      await memory.import(path);
      return [{ conversation: key }];
    },
    async summary({ memory }, canary, key) {
      await say(memory, `I visited ${canary} yesterday.`, { at: '2024-03-02', conversation: key });
      await say(memory, 'I went to a pottery class yesterday.', { at: '2024-03-20' });
      await memory.upkeep();
      return [{ conversation: key }];
    },
  };

  it('finds no canary afterwards, whichever way it was written', async () => {
    const names = Object.keys(PATHS);
    const order = fc.shuffledSubarray(names, { minLength: names.length });
    const picks = fc.array(fc.nat(11), { minLength: names.length, maxLength: names.length });
    const property = fc.asyncProperty(order, order, picks, async (written, erased, choices) => {
      const opened = await open();
      // With two people, what is remembered later is not put under the canary speaker's name.
      await opened.memory.add({ role: 'user', name: 'Ash', content: 'Hello.' });
      const canaryOf = (name) => `Qx${name.toLowerCase()}vark`;
      const selectors = {};
      for (const name of written)
        selectors[name] = await PATHS[name](opened, canaryOf(name), `k${names.indexOf(name)}`);
      for (const [index, name] of erased.entries()) {
        const canary = canaryOf(name).toLowerCase();
        expect(await opened.holds(canary), `${name} before`).toBe(true);
        await opened.memory.erase(selectors[name][choices[index] % selectors[name].length]);
        expect(await opened.holds(canary), `${name} after`).toBe(false);
      }
      expect((await opened.store.doctor({ models: false })).ok).toBe(true);
    });
    await fc.assert(property, { seed: 16, numRuns: 2, endOnFailure: true });
  }, 120_000);
});
