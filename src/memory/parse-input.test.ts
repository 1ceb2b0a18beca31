import { describe, expect, it } from 'vitest';
import { testSubject } from '../../test/support/stores.js';

describe('a slip in a call', () => {
  it.each([
    ['recall', ['tea', { topK: 3 }], /^options: has no field "topK" \(it takes .*\blimit\b/],
    ['erase', [{ id: 'm_1' }], /^selector: has no field "id" \(it takes memoryId/],
    ['show', [], /^id: is missing$/],
    [
      'add',
      [{ role: 'user', content: 'Hi.', at: 1767225600 }],
      /^messages\[0\]\.at: must be an ISO 8601 time/,
    ],
  ])('to %s is told what would be right', async (method, args, message) => {
    const { memory } = await testSubject();
    await expect(memory[method](...args)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(message),
    });
  });
});
