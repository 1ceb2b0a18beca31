import { expect, test } from 'vitest';
import { proseOf } from './prose.js';

const passagesOf = (text: string) =>
  proseOf(text).map(({ start, end }) => text.slice(start, end).replace(/\s+/g, ' '));

test.each(['\n  ', '\r\n    '])('a list item that is wrapped with %j is one passage', (wrap) => {
  expect(passagesOf(`- Avoid comments that${wrap}merely narrate code\n- Keep commits small`)).toEqual([
    'Avoid comments that merely narrate code',
    'Keep commits small',
  ]);
});

test('short typed lines stay apart', () => {
  expect(passagesOf('got a cat\nmoved to leeds')).toEqual(['got a cat', 'moved to leeds']);
});
