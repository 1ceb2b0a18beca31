import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { jsonLines, readFile } from '../../../test/support/read-file.js';

const texts = fc.uniqueArray(spokenText, { minLength: 1, maxLength: 5 });

test("mem0's rows are ready-made memories, from any of its clients", () =>
  fc.assert(
    fc.asyncProperty(
      texts,
      fc.constantFrom('created_at', 'createdAt'),
      fc.boolean(),
      async (memories, key, bare) => {
        const results = memories.map((memory) => ({
          memory,
          user_id: 'ines',
          role: 'user',
          [key]: '2025-03-01T10:00:00.123456-08:00',
        }));
        const { format, entries } = await readFile(bare ? results : { results });
        expect(format).toBe('mem0');
        const at = { iso: '2025-03-01T10:00:00.123-08:00' };
        expect(entries).toMatchObject(
          memories.map((text) => ({ text, at, origin: 'import', memory: { kind: 'fact' } })),
        );
      },
    ),
    seeded,
  ));

test('a dump that is probably incomplete gets a warning', async () => {
  const results = Array.from({ length: 20 }, (_, index) => ({ memory: `Fact ${index}` }));
  const { warnings } = await readFile({ count: 45, next: 'page-2', results });
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('exactly 20'),
    expect.stringContaining('one page'),
  ]);
});

test('several users are kept apart, or one is chosen', async () => {
  const results = [
    { memory: 'Likes tea', user_id: 'ines' },
    { memory: 'Likes mate', user_id: 'rui' },
  ];
  expect((await readFile({ results })).said).toEqual(['ines: Likes tea', 'rui: Likes mate']);
  expect((await readFile({ results }, { me: 'rui' })).said).toEqual(['user: Likes mate']);
});

test("OpenMemory's deleted memories stay deleted", async () => {
  const memories = [
    { content: 'Likes tea', state: 'active' },
    { content: 'Likes soda', state: 'deleted' },
  ];
  expect((await readFile({ user: {}, memories })).said).toEqual(['user: Likes tea']);
});

test("the MCP server's observations carry their entity's name, whatever their order", () =>
  fc.assert(
    fc.asyncProperty(texts, async (observations) => {
      const graph = (listed: string[]) =>
        jsonLines([
          { type: 'entity', name: 'Ines', entityType: 'Person', observations: listed },
          { type: 'relation', from: 'Ines', to: 'Unlisted Ltd', relationType: 'worksAt' },
        ]);
      const { entries, identities } = await readFile(graph(observations));
      expect(entries.map(({ text }) => text)).toEqual([
        ...observations.map((each) => `Ines: ${each}`),
        'Ines works at Unlisted Ltd',
      ]);
      expect(entries[0]?.memory?.mentions).toEqual([{ name: 'Ines', type: 'person' }]);
      expect((await readFile(graph(observations.toReversed()))).identities.sort()).toEqual(identities.sort());
    }),
    seeded,
  ));

test("the two files of OpenMemory's backup hold the same memories", async () => {
  const row = { id: '5d1c1f0e-8a53-4c0b-9d5e-2f6f4b7a9c11', content: 'Likes tea', state: 'active' };
  const tables = await readFile({ user: {}, memories: [{ ...row, user_id: 'ines' }] });
  expect((await readFile(jsonLines([row]))).identities).toEqual(tables.identities);
});

test("the Markdown export of mem0's editor plugin is a dump, not a note", async () => {
  const block = (day: number, memory: string) =>
    `---\nid: row-${day}\ncreated_at: 2026-03-0${day}T10:00:00Z\ntype: decision\nconfidence: \nbranch: main\nfiles: \ncategories: build, tools\n---\n${memory}\n\n`;
  const { format, entries } = await readFile(block(1, 'Uses pnpm') + block(2, 'Deploys by hand'), {
    name: 'a.md',
  });
  expect(format).toBe('mem0');
  expect(entries).toMatchObject([
    { text: 'Uses pnpm', metadata: { branch: 'main' }, memory: { tags: ['build', 'tools'] } },
    { text: 'Deploys by hand', where: 'line 12', at: { iso: '2026-03-02T10:00:00.000Z' } },
  ]);
});
