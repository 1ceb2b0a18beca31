import { expect, test } from 'vitest';
import { testSubject } from '../../test/support/stores.js';

async function found(texts, query) {
  const { memory } = await testSubject({ embedder: false });
  await memory.add(texts.map((content) => ({ role: 'user', content })));
  return (await memory.recall(query)).hits.map(({ text }) => text);
}

test.each([
  ['אני גר בירושלים', 'ירושלים'],
  ['ירושלים יפה', 'לירושלים'],
  ['من کتاب را خواندم', 'كتاب'],
  ['علي هنا', 'علی'],
  ['ذهبت إلى المدرسة', 'مدرسه'],
  ['سال ۱۴۰۳', '1403'],
  ['Frau Müller kommt', 'Mueller'],
  ['Frau Mueller kommt', 'Müller'],
  ['Die Größe passt', 'Groesse'],
  ['Vi bor i Aalborg', 'Ålborg'],
])('%j is found by %j', async (text, query) => {
  expect(await found([text], query)).toEqual([text]);
});

test('the spelling that was asked for ranks first', async () => {
  expect(await found(['Herr Mueller geht', 'Frau Muller kommt'], 'Mueller')).toEqual([
    'Herr Mueller geht',
    'Frau Muller kommt',
  ]);
});

test('short English words are not taken for spellings of each other', async () => {
  expect([await found(['a pot of tea'], 'poet'), await found(['a poet'], 'pot')]).toEqual([[], []]);
});
