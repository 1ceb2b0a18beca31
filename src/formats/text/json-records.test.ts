import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inPieces, pieceSizes, seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { type JsonRecord, readJsonRecords } from './json-records.js';

async function read(text: string, sizes = [1_000]) {
  const records: JsonRecord[] = [];
  for await (const record of readJsonRecords({ head: text, chunks: () => inPieces(text, sizes) }))
    records.push(record);
  return {
    values: records.filter(({ problem }) => !problem).map(({ value }) => value),
    problems: records.filter(({ problem }) => problem).map(({ where, problem }) => `${where}: ${problem}`),
  };
}

const layouts = fc.constantFrom(
  (records: unknown[]) => JSON.stringify(records),
  (records: unknown[]) => JSON.stringify(records, null, 2),
  (records: unknown[]) => `[\n${records.map((record) => JSON.stringify(record)).join(',\n')}\n]`,
  (records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n'),
  (records: unknown[]) => records.map((record) => JSON.stringify(record, null, 2)).join('\n'),
);

test('every layout gives the records that JSON.parse would, wherever the chunks break', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ text: spokenText, more: fc.jsonValue({ maxDepth: 3 }) }), {
        minLength: 1,
        maxLength: 5,
      }),
      layouts,
      pieceSizes,
      async (records, layout, sizes) => {
        expect(await read(layout(records), sizes)).toEqual({
          values: JSON.parse(JSON.stringify(records)),
          problems: [],
        });
      },
    ),
    { ...seeded, numRuns: 200 },
  ));

test('a record that loses any stretch of its text costs no other record', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(spokenText, { minLength: 3, maxLength: 3 }),
      fc.nat(),
      fc.nat(),
      pieceSizes,
      async (texts, from, length, sizes) => {
        const records = texts.map((text, index) => ({
          id: `r${index}`,
          title: text,
          parts: [{ id: 'p', text }],
        }));
        const [first, second = '', third] = records.map((record) => JSON.stringify(record));
        const start = from % second.length;
        const damaged = second.slice(0, start) + second.slice(start + 1 + (length % 40));
        const { values } = await read(`[${first},${damaged},${third}]`, sizes);
        expect(values).toEqual(expect.arrayContaining([records[0], records[2]]));
      },
    ),
    { ...seeded, numRuns: 500 },
  ));

test('damage is reported with its line', async () => {
  expect(await read('{"a":1}\n\n{"a":\n{"a":3}')).toEqual({
    values: [{ a: 1 }, { a: 3 }],
    problems: ['line 3: it is not valid JSON'],
  });
  expect((await read('[\n{"a":1},\n{"a":oops},\n{"a":3')).problems).toEqual([
    'record 2, line 3: it is not valid JSON',
    'record 3, line 4: the file ends in the middle of it',
  ]);
});

test('a damaged first line does not hide that the file is JSONL', async () => {
  expect((await read('ole":"user"}\n{"a":2}\n')).values).toEqual([{ a: 2 }]);
});

test('comments and trailing commas are allowed', async () => {
  const text = '// saved by hand\n[\n  {"a": 1, /* it\'s "one" */ },\n  {"a": "//2"},\n]';
  expect(await read(text, [2])).toEqual({ values: [{ a: 1 }, { a: '//2' }], problems: [] });
});

test('deep nesting is refused', async () => {
  const deep = `{"a":${'['.repeat(100_000)}`;
  expect((await read(deep)).problems).toEqual([expect.stringContaining('nested deeper')]);
  expect((await read(`{"a":1}\n${deep}\n{"a":2}`)).values).toHaveLength(2);
});

test('records that were written onto one line are each read', async () => {
  expect(await read('{"a":1}\n{"a":2}{"a":3} {"a":\n{"a":5}')).toEqual({
    values: [{ a: 1 }, { a: 2 }, { a: 3 }, { a: 5 }],
    problems: ['line 2: it is not valid JSON'],
  });
});

test('the NaN and Infinity that Python writes are missing values', async () => {
  expect((await read('{"a":NaN,"b":[-Infinity],"c":"a \\" NaN"}')).values).toEqual([
    { a: null, b: [null], c: 'a " NaN' },
  ]);
});
