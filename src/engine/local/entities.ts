import { is, render } from '../../english/token.js';
import { isCompanion } from '../../english/word-classes.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import type { LocalOperation } from './local-operation.js';
import { frameOf } from './meaning/frame.js';
import { mentionsOf } from './meaning/mentions.js';
import { isSpeaker } from './meaning/speaker.js';

/** The names in a claim, and the well-known ties that it states between its subject and one of them. */
export const entities: LocalOperation<'entities'> = async ({ text }) => {
  const frame = frameOf(text);
  const mentions = mentionsOf(frame);
  const { subject } = frame.clause;
  const named = mentions.findLast(({ name }) => render(subject).includes(name));
  // "X's sister lives in Oslo" ties nobody who has a name.
  const isUnnamed = frame.roles.length > 0 && !(is(subject.at(-1), 'NAME') && subject.some(isCompanion));
  const head = named?.name ?? (frame.owner || isSpeaker(subject) ? UNNAMED_USER : undefined);
  if (!head || isUnnamed || frame.negated || frame.time !== 'state')
    return { entities: mentions, relations: [] };

  const relations = frame.slots.flatMap(({ attribute, personal, head: noun, text: value }) => {
    const tail = mentions.find(({ name }) => name !== head && value.includes(name))?.name;
    if (tail && noun === 'lead') return [{ head: tail, type: 'leads', tail: head }];
    return tail && attribute && personal && attribute !== 'name' ? [{ head, type: attribute, tail }] : [];
  });
  return { entities: mentions, relations };
};
