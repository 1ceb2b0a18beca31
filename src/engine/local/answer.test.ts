import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answer } from './answer.js';
import { readQuestion } from './answering/question.js';

const WORDS =
  'I my we Ana not live in Porto port 8443 yesterday or sister `a b` "Dune" . ? , ( [ \n $& 猫 \ud83d'.split(
    ' ',
  );
const OPENINGS = [
  'Where do',
  'When did',
  'When is',
  'Who',
  'Do',
  'How many',
  'Which cities has',
  'What is my',
  '',
];
const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 14 }).map((words) => words.join(' '));

/** Offers stretches that begin and end anywhere, as a reader that is badly wrong might. */
const reader = {
  read: async (_: string, passages: string[]) =>
    passages.map(({ length }) =>
      [0, 3, 9].map((start) => ({ start, end: Math.min(length, start * 2 + 7), score: 20 - start })),
    ),
};
const encoders = { reader: async () => ({ model: reader }) };

test('whatever the words, an answer has text and cites what it was given, or is an abstention', async () => {
  const item = fc.record({
    text,
    speaker: fc.constantFrom('Ana', 'user', undefined),
    date: fc.constantFrom('2025-03-01T10:00:00Z', undefined),
  });
  let answered = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...OPENINGS),
      text,
      fc.array(item, { maxLength: 3 }),
      async (opening, rest, items) => {
        const memories = items.map((one, index) => ({ ...one, id: `f${index + 1}` }));
        const reply = await answer({ question: `${opening} ${rest}`, memories }, { encoders });
        expect(reply.answer.trim()).not.toBe('');
        expect(reply.citations.length === 0).toBe(reply.abstain);
        expect(memories.map(({ id }) => id)).toEqual(expect.arrayContaining(reply.citations));
        expect(reply.confidence >= 0 && reply.confidence <= 1).toBe(true);
        answered += Number(!reply.abstain);
      },
    ),
    { seed: 5, numRuns: 300 },
  );
  expect(answered).toBeGreaterThan(10);
});

test('a name that only greets someone is no answer', async () => {
  const text = 'Thanks, Ana! My aunt lent me the van.';
  const spanOf = (passage: string, words: string, score: number) => {
    const start = passage.lastIndexOf(words);
    return start < 0 ? [] : [{ start, end: start + words.length, score }];
  };
  const read = async (_: string, passages: string[]) =>
    passages.map((passage) =>
      passage.includes(text) ? [...spanOf(passage, 'Ana', 14), ...spanOf(passage, 'My aunt', 6)] : [],
    );
  const memories = [
    { id: 'f1', text, speaker: 'Bo' },
    { id: 'f2', text: 'Nice van!', speaker: 'Ana' },
  ];
  const reply = await answer(
    { question: 'Who lent Bo the van?', memories },
    { encoders: { reader: async () => ({ model: { read } }) } },
  );
  expect(reply.answer).toBe('My aunt');
});

test("a speaker's own words are read in the first person, and another's do not answer for them", async () => {
  const asked = new Set<string>();
  const read = async (question: string, passages: string[]) => {
    asked.add(question);
    return passages.map((passage) =>
      [...passage.matchAll(/the beach/g)].map(({ index }) => ({ start: index, end: index + 9, score: 14 })),
    );
  };
  const memories = [
    { id: 'f1', text: 'I walk my dog on the beach.', speaker: 'Ana Silva' },
    { id: 'f2', text: 'I swim off the beach.', speaker: 'Bo' },
  ];
  const answerTo = (question: string) =>
    answer({ question, memories }, { encoders: { reader: async () => ({ model: { read } }) } });
  expect(await answerTo('Where does Ana walk her dog?')).toMatchObject({
    answer: 'the beach',
    citations: ['f1'],
  });
  expect([...asked]).toEqual(['Where do I walk my dog?']);
  expect(await answerTo('Where does Bo walk his dog?')).toMatchObject({
    abstain: true,
    rationale: expect.stringMatching(/someone else/),
  });
});

test.each([
  ['Where will Ana travel?', { speakers: ['Ana'] }],
  ['Will Ana travel?', { speakers: ['Ana'] }],
  ['Where does Will travel?', { speakers: ['Will'] }],
  ["Where is Will's car?", { speakers: ['Will'] }],
  ['What is Ana allergic to now?', { wantsSeveral: true }],
  ['Which food is Ana allergic to?', { wantsSeveral: true }],
  ['What does Ana speak?', { wantsSeveral: true }],
  ['What did Ana speak about in Porto?', { wantsSeveral: false }],
])('"%s" is read as %j', (question, expected) => {
  expect(readQuestion(question, { speakers: ['Will', 'Ana'] })).toMatchObject(expected);
});

test('a text that cannot win is not read, and a later statement of the same thing is', async () => {
  const passagesRead: string[] = [];
  const read = async (_: string, passages: string[]) =>
    passages.map((passage) => {
      passagesRead.push(passage);
      return [...passage.matchAll(/Porto|Ghent/g)].map(({ index }) => ({
        start: index,
        end: index + 5,
        score: 14,
      }));
    });
  const memories = [
    ['I live in Porto.', '2025-01-01'],
    ['I still live in Porto.', '2025-01-01'],
    ['I live in Ghent.', '2025-06-01'],
    ['The kettle is broken.', '2025-07-01'],
  ].map(([text, date], index) => ({ id: `f${index + 1}`, text, date, speaker: 'user' }));
  const encoders = { reader: async () => ({ model: { read } }) };
  expect((await answer({ question: 'Where do I live?', memories }, { encoders })).answer).toBe('Ghent');
  expect(passagesRead.join()).not.toContain('kettle');
});
