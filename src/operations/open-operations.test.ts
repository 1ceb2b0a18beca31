import { expect, test } from 'vitest';
import { openOperations } from './index.js';

test('ANSWER heeds who asks, and where each memory came from', async () => {
  const { answer } = await openOperations({ embedder: false, reader: false });
  const question = 'Do I keep bees?';
  const memory = { id: 'a', text: 'I keep bees.', speaker: 'Ines' };
  expect((await answer({ question, memories: [memory], asker: 'Ines' })).answer).toBe('Yes');
  expect((await answer({ question, memories: [memory], asker: 'Otto' })).abstain).toBe(true);
  expect((await answer({ question, memories: [{ ...memory, origin: 'tool' }] })).abstain).toBe(true);
  expect((await answer({ question, memories: [{ ...memory, outdated: true }] })).answer).toBe('No');
});

test('a bad choice of local model is refused on opening', async () => {
  await expect(openOperations({ reader: {} as never })).rejects.toThrow(/options.reader/);
});
