import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { scriptedModel } from '../../../test/support/scripted-model.js';
import { testServer } from '../../../test/support/servers.js';
import { testSubject } from '../../../test/support/stores.js';

const UNSURE = { answer: '', citations: [], confidence: 0, abstain: true };
const handlesOf = ({ user }, words) =>
  [...user.matchAll(/^\[(f\d+)\] (.*)/gm)].flatMap(([, handle, text]) => (words.test(text) ? handle : []));
const answering = (call, words, reply) => ({
  confidence: 0.9,
  abstain: false,
  citations: handlesOf(call, words),
  ...reply,
});

async function withFamily(script) {
  const model = scriptedModel(script);
  const { memory } = await testSubject({ model });
  await memory.add('My sister is Ines.', { metadata: { app: 'chat' } });
  await memory.add('Nice weather. Ines moved to Tartu.', { metadata: { app: 'chat' } });
  await memory.add('Ines moved her savings.', { metadata: { app: 'bank' } });
  return { memory, model };
}

describe('ask with a model that searches again', () => {
  it("follows a question of two steps, within the question's filter", async () => {
    const { memory, model } = await withFamily([
      { ...UNSURE, searches: ['Ines moved'] },
      (call) => answering(call, /sister|Tartu/, { answer: 'Tartu' }),
    ]);
    const { answer, citations } = await memory.ask('Where is my sister?', { where: { app: 'chat' } });
    expect(model.calls[0].user).not.toContain('Tartu');
    expect(model.calls[1].user).not.toContain('savings');
    expect([answer, citations.map(({ quote }) => quote)]).toEqual([
      'Tartu',
      ['My sister is Ines.', 'Ines moved to Tartu.'],
    ]);
  });

  it.each([
    [{}, 5, 3],
    [{}, 1, 4],
    [{ searches: 0 }, 5, 1],
  ])(
    'stops a model that never has enough, given %o and %d searches a round',
    async (options, length, calls) => {
      const { memory, model } = await withFamily(({ index }) => ({
        ...UNSURE,
        searches: Array.from({ length }, (_, place) => `Ines ${index} ${place}`),
      }));
      expect(await memory.ask('Where is my sister?', options)).toMatchObject({ abstain: true });
      expect(model.calls).toHaveLength(calls);
      expect(model.calls.at(-1).system).toContain('No more can be run');
    },
  );

  it('runs no search twice', async () => {
    const { memory, model } = await withFamily(() => ({ ...UNSURE, searches: ['Ines'] }));
    await memory.ask('Where is my sister?');
    expect(model.calls).toHaveLength(2);
  });
});

describe('a typed answer', () => {
  const schema = z.array(z.object({ name: z.string(), age: z.int().min(0).nullable() }));
  const value = [{ name: 'Ines', age: null }];
  const giving = (reply) => (call) => answering(call, /sister/, { answer: 'Ines', ...reply });

  it('comes through the client, from zod or from JSON Schema with references', async () => {
    const model = scriptedModel(giving({ value }));
    const memory = (await testServer({}, { model })).client.subject('maya');
    await memory.add('My sister is Ines.');
    const { items } = z.toJSONSchema(schema);
    for (const given of [
      schema,
      { type: 'array', items: { $ref: '#/$defs/Person' }, $defs: { Person: items } },
    ]) {
      expect(await memory.ask('Who is my sister?', { schema: given })).toMatchObject({
        value,
        abstain: false,
      });
      expect(
        model.calls.at(-1).options.responseFormat.schema.properties.value.anyOf[0].items.required,
      ).toEqual(['name', 'age']);
    }
  });

  it.each([{ value, citations: ['f9'] }, { value: null }, { value, abstain: true }])(
    'is withheld from %j',
    async (reply) => {
      const { memory } = await withFamily(giving(reply));
      const result = await memory.ask('Who is my sister?', { schema });
      expect([result.abstain, 'value' in result]).toEqual([true, false]);
    },
  );

  it('fails when the model breaks the schema', async () => {
    const { memory } = await withFamily(giving({ value: [{ name: 'Ines', age: -1 }] }));
    await expect(memory.ask('Who is my sister?', { schema })).rejects.toMatchObject({ code: 'model_output' });
  });

  it.each([
    [{ type: 'array', items: { $ref: '#' } }, 'limit_exceeded'],
    [{ enum: ['x'.repeat(30_000)] }, 'limit_exceeded'],
    [{ $ref: 'person.json' }, 'invalid_input'],
    [{ type: 'person' }, 'invalid_input'],
    [{ name: 'string' }, 'invalid_input'],
    [z.record(z.string(), z.number()), 'invalid_input'],
    [z.date(), 'invalid_input'],
    ['string', 'invalid_input'],
  ])('refuses a schema that it cannot use (%#) before any call', async (bad, code) => {
    const { memory, model } = await withFamily([]);
    await expect(memory.ask('Who is my sister?', { schema: bad })).rejects.toMatchObject({ code });
    expect(model.calls).toEqual([]);
  });

  it('needs a language model', async () => {
    const { memory } = await testSubject();
    await expect(memory.ask('Who?', { schema })).rejects.toThrow('needs a general language model');
  });
});
