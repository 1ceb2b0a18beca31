import { type Reply, type Script, type ScriptedCall, scriptedModel } from './scripted-model.js';
import { TRAINED, testSubject } from './stores.js';

export const NO_FACTS = { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };
/** A reply to a question about doubts or conflicts that answers none, so that code decides alone. */
export const NO_ANSWERS = { answers: [] };

/** For tests of the checks alone: with `instructions`, the local engine doesn't read what the model got wrong. */
export const NO_FALLBACK = { instructions: 'Keep what lasts.' };

export const isExtraction = ({ system }: ScriptedCall) => system.includes('# new_facts');

/** Gives one answer to every question, and the right ones to the last two, which are the controls. */
export const answering =
  (answer: string) =>
  ({ user, system }: ScriptedCall) => {
    const ids = [...user.matchAll(/<question id="(\w+)"/g)].map(([, id]) => id);
    const controls = system.includes('unsupported')
      ? ['unsupported', 'supported']
      : ['consistent', 'supersedes'];
    return { answers: ids.map((id, index) => ({ id, answer: controls[index - ids.length + 2] ?? answer })) };
  };

/** Gives one answer to every question, the controls included. */
export const always =
  (answer: string) =>
  ({ user }: ScriptedCall) => ({
    answers: [...user.matchAll(/<question id="(\w+)"/g)].map(([, id]) => ({ id, answer })),
  });

/** A new fact about the speaker, from the first episode unless `fields` say otherwise. */
export const fact = (predicate: string, content: string, fields = {}) => ({
  subject: 'Maya',
  predicate,
  content,
  evidence_episode_ids: ['e1'],
  ...fields,
});

/** The id that a prompt gives to the stored memory or the entity with these words. */
export function shownId(user: string, words: string) {
  const id = user
    .split('\n')
    .find((line) => !line.startsWith('<') && line.includes(words))
    ?.match(/^[^\s:]+/)?.[0];
  if (!id) throw new Error(`The prompt does not show "${words}".`);
  return id;
}

/** Maya's memory, read by a model whose replies each turn gives. */
export async function modelSubject(options = {}, subjectOptions = {}) {
  let next: Record<'facts' | 'answers', Reply | Script> = { facts: NO_FACTS, answers: NO_ANSWERS };
  const model = scriptedModel((call) => {
    const reply = isExtraction(call) ? next.facts : next.answers;
    return typeof reply === 'function' ? reply(call) : reply;
  });
  const subject = await testSubject(
    { model, ...TRAINED, ...options },
    { speaker: 'Maya', ...subjectOptions },
  );
  let turns = 0;

  /** Adds messages as a new conversation, a day after the last unless `at` is given, and consolidates. */
  async function turn(
    said,
    facts: Reply | Script = NO_FACTS,
    { answers = NO_ANSWERS as Reply | Script, at = '' } = {},
  ) {
    next = { facts, answers };
    turns += 1;
    at ||= new Date(Date.UTC(2025, 2, 9 + turns, 12)).toISOString();
    const messages = [said].flat().map((message) => ({
      role: 'user',
      at,
      ...(typeof message === 'string' ? { content: message } : message),
    }));
    await subject.memory.add(messages, { conversation: `chat-${turns}` });
    return subject.memory.consolidate();
  }

  const current = async (filter = {}) => (await subject.memory.list({ limit: 1000, ...filter })).items;
  return { ...subject, model, turn, current };
}

export const reasonsOf = ({ reasons }) => reasons.map(({ reason }) => reason).join('\n');
