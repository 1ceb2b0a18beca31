import { isOwner, says, type Token } from '../../../english/token.js';
import { isCompanion } from '../../../english/word-classes.js';

/** The subject is the speaker, alone or with others. */
export function isSpeaker(subject: Token[]): boolean {
  const isSelf = (token: Token | undefined): boolean => isOwner(token) || says(token, 'i we');
  const comesFirst = isSelf(subject[0]) && (subject.length === 1 || says(subject[1], 'and'));
  return comesFirst || (isSelf(subject.at(-1)) && says(subject.at(-2), 'and'));
}

/** The subject is the speaker, or a relative, acquaintance or pet. */
export function isPerson(subject: Token[]): boolean {
  return isSpeaker(subject) || subject.some(isCompanion);
}
