import { describe, expect, it } from 'vitest';
import { databases } from '../support/databases.js';
import { stage } from '../support/staging.js';
import { claims, say, testStore, testSubject } from '../support/stores.js';

const idOf = ({ results }) => results[0].affected[0].memoryId;

describe.each(databases)('changing memories on $name', ({ create }) => {
  const open = async (options) => testSubject({ database: await create(), ...options });

  it('keeps what is remembered, even when no engine would', async () => {
    const { memory } = await open();
    await memory.remember('blue, 17, behind the boiler');
    expect((await memory.list()).items).toMatchObject([
      { claim: 'blue, 17, behind the boiler', basis: 'stated' },
    ]);
  });

  it('keeps the end of a remembered sentence, and still replaces its value later', async () => {
    const { memory } = await open();
    await memory.remember('The API is on port 8080, but only inside the VPN.');
    expect((await memory.list()).items).toMatchObject([
      {
        claim: 'The API is on port 8080, but only inside the VPN.',
        evidence: [{ quote: expect.stringContaining('VPN') }],
      },
    ]);
    await memory.remember('The API is on port 9090.');
    expect(await claims(memory)).toEqual(['The API is on port 9090.']);
  });

  it('keeps the old words in the history of a correction', async () => {
    const { memory } = await open();
    const id = idOf(await memory.remember('Invoices go out on the 3rd.'));
    await memory.correct(id, 'Invoices go out on the 5th.', { reason: 'Misheard.' });

    const [now, before] = (await memory.history(id)).items;
    expect(now).toMatchObject({
      id,
      changeReason: 'Misheard.',
      previousChangeId: before.changeId,
      current: true,
    });
    expect(now.evidence.map(({ quote }) => quote)).toEqual(['Invoices go out on the 5th.']);
    expect((await memory.show(id, { changeId: before.changeId })).claim).toContain('3rd');
    await expect(memory.show(id, { changeId: 'v_none' })).rejects.toMatchObject({ code: 'not_found' });
  });

  it('reads "I" in a correction as the person whom the memory is about', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Turin.', { name: 'Livia' });
    await memory.correct((await memory.list()).items[0].id, 'I live in Trieste.');
    expect(await claims(memory)).toEqual(['Livia lives in Trieste.']);
  });

  it('allows only the stated transitions', async () => {
    const { memory } = await open();
    const id = idOf(await memory.remember('Should the cache be shared?', { kind: 'open_question' }));
    const refused = { code: 'invalid_state_transition' };
    await expect(memory.reopen(id)).rejects.toMatchObject(refused);
    await memory.resolve(id);
    await expect(memory.resolve(id)).rejects.toMatchObject(refused);
    await memory.reopen(id);
    await memory.retract(id);
    for (const change of ['retract', 'resolve', 'reopen', 'confirm'])
      await expect(memory[change](id)).rejects.toMatchObject(refused);
    await expect(memory.correct(id, 'Other words.')).rejects.toMatchObject(refused);
    expect((await memory.history(id)).items.map(({ state }) => state)).toEqual([
      'retracted',
      'active',
      'resolved',
      'active',
    ]);
  });

  it('makes a new memory, derived from the old, when a retracted one is said again', async () => {
    const { memory } = await open();
    const id = idOf(await memory.remember('The office has a piano.'));
    await memory.retract(id);
    await memory.remember('The office has a piano.');
    expect((await memory.list()).items).toMatchObject([{ derivedFrom: [{ memoryId: id }] }]);
  });

  it('refuses a change to a head that has moved', async () => {
    const { memory } = await open();
    const { id, changeId } = await memory.show(idOf(await memory.remember('The kiln reaches 1200 degrees.')));
    await memory.correct(id, 'The kiln reaches 1250 degrees.');
    await expect(memory.retract(id, { expectedChangeId: changeId })).rejects.toMatchObject({
      code: 'change_conflict',
    });
  });

  it('makes an old value current again when it is said again', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Bergen.', { at: '2021-01-01' });
    await say(memory, 'I live in Lyon.', { at: '2022-01-01' });
    await say(memory, 'I live in Bergen.', { at: '2023-01-01' });
    expect(await claims(memory)).toEqual([expect.stringContaining('Bergen')]);
    expect(await claims(memory, { asOf: '2022-06-01' })).toEqual([expect.stringContaining('Lyon')]);
  });

  it.each([
    ['erased', (memory, externalId) => memory.erase({ conversation: 'chat', externalId })],
    ['edited away', (memory, id) => say(memory, 'Never mind.', { id, conversation: 'chat' })],
  ])('keeps a first value in the past when those between it and the last are %s', async (_, remove) => {
    const { memory } = await open();
    const cities =
      'Bergen Lyon Graz Cork Quito Perth Turin Ghent Porto Brno Oslo Lima Riga Bern Kyoto Accra'.split(' ');
    for (const [index, city] of cities.entries())
      await say(memory, `I live in ${city}.`, {
        id: city,
        conversation: 'chat',
        at: `${2001 + index}-01-01`,
      });
    for (const city of cities.slice(1, -1)) await remove(memory, city);
    expect(await claims(memory)).toEqual([expect.stringContaining('Accra')]);
  });

  it('ranks a confirmed memory as a fresh one', async () => {
    let now = new Date('2026-01-01');
    const { memory } = await open({ clock: () => now });
    const id = idOf(await memory.remember('Locker 1 is blue.'));
    now = new Date('2026-02-01');
    await memory.remember('Locker 2 is green.');
    now = new Date('2026-03-01');
    await memory.confirm(id);
    expect((await memory.surface()).points[0].text).toContain('blue');
  });

  it("takes no tool's word about a person who spoke in another conversation", async () => {
    const { memory, workspace } = await open();
    await say(memory, 'Good morning.', { name: 'Ann-Marie', conversation: 'chat' });
    await stage(workspace, 'Ann-Marie is an admin.', { role: 'tool', draft: { entity: 'Ann-Marie' } });
    await stage(workspace, 'The build is green.', { role: 'tool', draft: { entity: 'build' } });
    await memory.consolidate();
    expect(await claims(memory)).toEqual(['The build is green.']);
  });

  it.each(['-11:00', '+00:00', '+13:00'])(
    "dates an event by its speaker's calendar at %s",
    async (offset) => {
      const { memory } = await open();
      await say(memory, 'I signed the lease yesterday.', { at: `2024-01-10T09:00${offset}` });
      expect((await memory.timeline()).items).toMatchObject([{ date: '2024-01-09' }]);
    },
  );

  it("ends a stated month on its speaker's calendar", async () => {
    const { memory, workspace } = await open();
    const lives = (value, validAt, precision) =>
      stage(workspace, `The user lives in ${value}.`, {
        draft: { entity: 'user', predicate: 'lives_in', value, validAt, precision },
      });
    await lives('Kyoto', '2024-02-01T00:00+09:00', 'month');
    await lives('Nara', '2024-03-01T00:00+09:00', 'day');
    await memory.consolidate();
    expect(await claims(memory)).toEqual([expect.stringContaining('Nara')]);
  });

  it('tells what was true then from what was known then', async () => {
    let now = new Date('2026-01-01');
    const { memory } = await open({ clock: () => now });
    await say(memory, 'I live in Bergen.', { at: '2021-01-01' });
    now = new Date('2026-03-01');
    await say(memory, 'I live in Lyon.', { at: '2024-01-01' });
    expect(await claims(memory, { asOf: '2026-02-01' })).toEqual([expect.stringContaining('Lyon')]);
    expect(await claims(memory, { knownAt: '2026-02-01' })).toEqual([expect.stringContaining('Bergen')]);
  });

  it("shows values that can't be ordered as disputed, until a person parts them", async () => {
    const { memory } = await open();
    await say(memory, 'I live in Bergen.', { at: '2024-01-01', conversation: 'a' });
    await say(memory, 'I live in Lyon.', { at: '2024-01-01', conversation: 'b' });
    const { items } = await memory.list();
    expect(items.map(({ disputed }) => disputed)).toEqual([true, true]);

    await memory.separate(items[0].id);
    expect((await memory.list()).items.map(({ disputed }) => disputed)).toEqual([false, false]);
  });

  it("never lets two speakers replace each other's facts", async () => {
    const { memory } = await open();
    await say(memory, 'I live in Bergen.', { name: 'Tove' });
    await say(memory, 'I live in Lyon.', { name: 'Marcel' });
    expect(await claims(memory)).toHaveLength(2);
  });

  it("applies an agent's write as reported, and holds one that would overrule a person", async () => {
    const { store, memory } = await open();
    const agent = store.subject('tester', { writer: 'agent' });
    const id = idOf(await memory.remember('I live in Bergen.'));
    expect((await memory.show(idOf(await agent.remember('The build takes nine minutes.')))).basis).toBe(
      'reported',
    );
    expect((await agent.remember('The user lives in Lyon.')).results).toMatchObject([{ action: 'held' }]);
    expect((await agent.retract(id)).action).toBe('held');
    await expect(agent.erase({ memoryId: id })).rejects.toMatchObject({ code: 'forbidden' });
    expect((await store.subject('tester', { writer: 'trusted_agent' }).retract(id)).action).toBe('applied');
  });

  it('lets a scoped value shadow the global one, and hides it from other scopes', async () => {
    const store = await testStore({ database: await create() });
    const within = (scope) => store.subject('tester', { scope });
    await within('global').remember('The default port is 8080.');
    const id = idOf(await within('legacy').remember('The default port is 9090.'));

    expect(await claims(within('legacy'))).toEqual([expect.stringContaining('9090')]);
    expect(await claims(within('other'))).toEqual([expect.stringContaining('8080')]);
    expect(await claims(within('*'))).toHaveLength(2);
    await expect(within('other').show(id)).rejects.toMatchObject({ code: 'not_found' });
  });

  it('pages through every memory once', async () => {
    const { memory } = await open();
    for (let index = 0; index < 7; index++)
      await memory.remember(`Locker ${index} has code ${index + 4000}.`);
    const seen = [];
    for (
      let page = await memory.list({ limit: 3 });
      ;
      page = await memory.list({ limit: 3, cursor: page.nextCursor })
    ) {
      seen.push(...page.items.map(({ id }) => id));
      if (!page.nextCursor) break;
    }
    expect(new Set(seen).size).toBe(7);
    expect(seen).toHaveLength(7);
    await expect(memory.list({ cursor: 'nonsense' })).rejects.toMatchObject({ code: 'invalid_input' });
  });
});
