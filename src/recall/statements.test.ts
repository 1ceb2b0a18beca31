import { describe, expect, it } from 'vitest';
import { databases } from '../../test/support/databases.js';
import { statementsOf } from '../../test/support/statements.js';
import { say, testStore } from '../../test/support/stores.js';

const BUDGET = 6;

describe.each(databases)('recall on $name', ({ create }) => {
  it(`takes at most ${BUDGET} statements, with nothing cached, an alias, a scope and a chain of values`, async () => {
    const options = { database: await create(), embedder: undefined };
    const writer = (await testStore(options)).subject('tove');
    const towns = ['Bergen', 'Lyon', 'Graz', 'Porto', 'Tartu'];
    for (const [month, town] of towns.entries())
      await say(writer, `I live in ${town}.`, {
        name: 'Tove',
        at: `2024-0${month + 1}-10`,
        conversation: town,
      });
    await say(writer, 'My sister Astrid works at Norvale.', { name: 'Tove' });
    await say(writer, 'My friend Sigrid plays the cello.', { name: 'Tove' });
    await writer.merge('Sigrid', 'Astrid');

    for (const [query, limit, expected] of [
      ['Bergen', 1, /Tartu/],
      ['What about Astrid?', 10, /cello/],
    ]) {
      const reader = (await testStore(options)).subject('tove', { scope: 'work' });
      let hits = [];
      const statements = await statementsOf(async () => ({ hits } = await reader.recall(query, { limit })));
      expect(hits.map(({ text }) => text).join()).toMatch(expected);
      expect(statements.length).toBeLessThanOrEqual(BUDGET);
    }
  });
});
