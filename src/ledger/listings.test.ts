import { expect, it } from 'vitest';
import { claims, testSubject } from '../../test/support/stores.js';

it('lists the memories that have every word of a search, in any form or script', async () => {
  const { memory } = await testSubject();
  const texts = [
    'Noor is allergic to walnuts.',
    'The billing service uses C++ (100%).',
    '会議は東京で開きます。',
  ];
  for (const text of texts) await memory.remember(text);
  const found = async (search) => (await claims(memory, { search })).map((claim) => texts.indexOf(claim));

  expect(await found('allergies')).toEqual([0]);
  expect(await found('the WALNUT')).toEqual([0]);
  expect(await found('bill serv')).toEqual([1]);
  expect(await found('%')).toEqual([1]);
  expect(await found('東京')).toEqual([2]);
  expect(await found('billing walnuts')).toEqual([]);
});
