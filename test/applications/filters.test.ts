import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testCli } from '../support/cli.js';
import { databases } from '../support/databases.js';
import { testServer } from '../support/servers.js';
import { claims, say, testSubject } from '../support/stores.js';

const textsOf = (list) => list.map(({ text }) => text);

const bound = fc.constantFrom(-1.5, 0, 2, 10, 1e21, '', '2', '10', 'Z', 'a', 'é', "it's %");
const value = fc.oneof(bound, fc.constantFrom(true, false, null));
const key = fc.constantFrom('rank', 'a.b "c"', '$[0]');
const condition = fc
  .record(
    {
      in: fc.array(value, { maxLength: 4 }),
      not: fc.oneof(value, fc.array(value, { maxLength: 3 })),
      ...{ gt: bound, gte: bound, lt: bound, lte: bound },
    },
    { requiredKeys: [] },
  )
  .chain((all) => fc.subarray(Object.entries(all), { maxLength: Math.min(2, Object.keys(all).length) }))
  .filter((entries) => entries.length > 0)
  .map(Object.fromEntries);

function passes(actual, wanted) {
  if (typeof wanted !== 'object' || wanted === null) return actual === wanted;
  const compares = (test) => (operand) => typeof actual === typeof operand && test(operand);
  const tests = {
    in: (operand) => operand.includes(actual),
    not: (operand) => ![operand].flat().includes(actual),
    gt: compares((operand) => actual > operand),
    gte: compares((operand) => actual >= operand),
    lt: compares((operand) => actual < operand),
    lte: compares((operand) => actual <= operand),
  };
  return Object.entries(wanted).every(([name, operand]) => tests[name](operand));
}

describe.each(databases)('filters on $name', ({ create }) => {
  async function open() {
    const { client } = await testServer({}, { database: await create() });
    return { client, memory: client.subject('maya') };
  }

  it('match any metadata as the plain rule does', async () => {
    const { memory } = await testSubject({ database: await create() });
    const messages = fc
      .sample(fc.dictionary(key, value), { seed: 3, numRuns: 40 })
      .map((metadata, index) => ({ role: 'user', content: `kiln ${index}`, metadata }));
    await memory.add(messages);
    const anyWhere = fc.dictionary(key, fc.oneof(value, condition, condition), { minKeys: 1, maxKeys: 2 });
    await fc.assert(
      fc.asyncProperty(anyWhere, async (where) => {
        const expected = messages
          .filter(({ metadata }) =>
            Object.entries(where).every(([name, wanted]) => passes(metadata[name], wanted)),
          )
          .map(({ content }) => content);
        expect(textsOf((await memory.messages({ where })).items)).toEqual(expected);
        const { hits } = await memory.recall('kiln', { where, limit: 100 });
        expect(textsOf(hits).sort()).toEqual(expected.sort());
      }),
      { seed: 5, numRuns: 60 },
    );
  });

  it('mean the same to list, recall, context and ask', async () => {
    const { client, memory } = await open();
    await say(memory, 'I keep the kiln key in the shed.', {
      conversation: 'monday',
      metadata: { day: '2026-05-04' },
    });
    await memory.remember('Never fire the kiln alone.', { kind: 'rule', tags: ['safe_ty', '100%'] });
    await memory.remember('Quillon repairs the kiln.', {
      kind: 'fact',
      tags: ['safe-ty'],
      metadata: { day: '2026-06-01' },
    });
    await client
      .subject('maya', { scope: 'studio' })
      .remember('The kiln holds forty mugs.', { kind: 'fact' });
    const owner = client.subject('maya', { scope: '*' });

    for (const [filter, expected] of [
      [{ conversation: 'monday' }, ['shed']],
      [{ kinds: ['rule'] }, ['alone']],
      [{ tags: ['safe_ty', 'other'] }, ['alone']],
      [{ tags: ['rule'] }, []],
      [{ tags: ['100%'], asOf: new Date() }, ['alone']],
      [{ entity: 'Quillon' }, ['repairs']],
      [{ onlyScope: 'studio' }, ['mugs']],
      [{ disputed: true }, []],
      [{ where: { day: { gte: '2026-05-01', lt: '2026-06-01' } } }, ['shed']],
      [{ where: { day: { not: '2026-05-04' } }, kinds: ['fact'] }, ['mugs', 'repairs']],
    ]) {
      const found = (text) =>
        ['alone', 'mugs', 'repairs', 'shed'].filter((word) => String(text).includes(word));
      const label = JSON.stringify(filter);
      expect(found(await claims(owner, filter)), label).toEqual(expected);
      expect(found(textsOf((await owner.recall('kiln', filter)).hits)), label).toEqual(expected);
      expect(found((await owner.context('', filter)).text), label).toEqual(expected);
      const { hits } = await owner.ask('What about the kiln?', { ...filter, explain: true });
      expect(found(textsOf(hits)), label).toEqual(expected);
    }
    expect(await claims(memory, { onlyScope: 'studio' })).toEqual([]);
    expect((await memory.recall('kiln', { onlyScope: 'studio' })).hits).toEqual([]);
  });

  it("page through a conversation's messages, as they stand and in the scopes in view", async () => {
    const { client, memory } = await open();
    const turn = (id, content) => ({ id, role: id % 2 ? 'user' : 'assistant', content });
    await memory.add([turn(1, 'one'), turn(2, 'tow'), turn(3, 'three')], { conversation: 'b' });
    await memory.add([turn(1, 'first')], { conversation: 'a' });
    await memory.add([turn(2, 'two')], { conversation: 'b' });
    await client.subject('maya', { scope: 'work' }).add([turn(4, 'hidden')], { conversation: 'b' });

    const first = await memory.messages({ conversation: 'b', limit: 2 });
    const rest = await memory.messages({ conversation: 'b', cursor: first.nextCursor });
    expect([textsOf(first.items), textsOf(rest.items), rest.nextCursor]).toEqual([
      ['one', 'two'],
      ['three'],
      null,
    ]);
    expect(textsOf((await memory.messages()).items)).toEqual(['first', 'one', 'two', 'three']);
    await memory.erase({ conversation: 'b' });
    expect(textsOf((await memory.messages()).items)).toEqual(['first']);
  });
});

it('ends a page of long messages early, and loses none', async () => {
  const { memory } = await testSubject();
  await memory.add(
    Array.from({ length: 6 }, (_, id) => ({ id, role: 'tool', content: `${id}${' '.repeat(999_000)}.` })),
  );
  const first = await memory.messages();
  const rest = await memory.messages({ cursor: first.nextCursor });
  expect([first.items.length, rest.items.length]).toEqual([5, 1]);
});

it.each([
  [{ where: { a: {} } }, 'invalid_input', /where\.a/],
  [{ where: { a: { gte: undefined } } }, 'invalid_input', /where\.a/],
  [{ where: { a: { like: 'x' } } }, 'invalid_input', /where\.a.*gte/],
  [{ where: { a: ['x'] } }, 'invalid_input', /where\.a.*in, not/],
  [{ where: { a: { gt: true } } }, 'invalid_input', /where\.a\.gt: must be a number or a string/],
  [{ where: { a: { gt: 'a\0' } } }, 'invalid_input', /NUL/],
  [{ where: { a: { in: Array(101).fill(1) } } }, 'limit_exceeded', /100/],
  [{ kinds: ['rule'], only: 'episodes' }, 'invalid_input', /no episode passes/],
])('refuses %j', async (filter, code, message) => {
  const { memory } = await testSubject();
  await expect(memory.recall('kiln', filter)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

it('erases by equal values only', async () => {
  const { memory } = await testSubject();
  await expect(memory.erase({ where: { a: { not: 1 } } })).rejects.toMatchObject({ code: 'invalid_input' });
});

it('takes filters on the command line', async () => {
  const { run, json } = testCli();
  await run(['add', 'The kiln is warm.', '--conversation', 'chat', '--metadata', 'rank=3']);
  await run(['remember', 'The kiln is old.', '--tags', 'tools,clay', '--metadata', 'rank=12']);
  const listed = async (...flags) => textsOf((await json(['messages', ...flags])).items);
  expect(await listed('--where', 'rank>3', '--where', 'rank<=12')).toEqual(['The kiln is old.']);
  expect(await listed('--where', 'rank=3', '--where', 'rank=12', '--where', 'rank!=12')).toEqual([
    'The kiln is warm.',
  ]);
  expect((await run(['messages', '--conversation', 'chat'])).stdout).toMatch(
    /^user · .*\nThe kiln is warm\.\n$/,
  );
  expect(textsOf((await json(['recall', 'kiln', '--tags', 'clay'])).hits)).toEqual(['The kiln is old.']);
});
