import type { Memory } from '../src/index.js';
import { groupBy } from '../src/memory/collections.js';

export const SAMPLE_QUESTIONS = [
  'Where does Noor live now?',
  'What is Noor allergic to?',
  'When did Noor adopt Biscuit?',
  'Which port does the staging API run on?',
  "What is Noor's blood type?",
];

/** Questions for a file that nobody has read: everyday ones about whoever it says most about. */
export function questionsAbout(memories: Memory[]): string[] {
  const [[entity] = []] = [...groupBy(memories, ({ entity }) => entity)]
    .filter(([name]) => name !== null)
    .sort(([, a], [, b]) => b.length - a.length);
  const person = !entity || entity === 'user' ? 'the user' : entity;
  return [
    `What is ${person}'s blood type?`,
    `Where does ${person} live?`,
    `Where does ${person} work?`,
    `What does ${person} like?`,
    `What is ${person} allergic to?`,
    `What does ${person} prefer?`,
    `What is ${person} working on?`,
    `What does ${person} use?`,
    `What has ${person} decided?`,
    `Where has ${person} been?`,
    `What does ${person} plan to do?`,
  ];
}
