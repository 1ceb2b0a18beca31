import { tokensOf } from '../../../../english/clause.js';
import { baseOf, singular } from '../../../../english/inflect.js';
import { endOfNounPhrase } from '../../../../english/noun-phrase.js';
import { is, oneOf, reworded, says, type Token } from '../../../../english/token.js';
import { SMALL_TALK } from '../../../../english/vocabulary/discourse.js';
import { ON_SCREEN } from '../../../../english/vocabulary/nouns.js';
import { CHANGING } from '../../../../english/vocabulary/verbs.js';
import { asksForSomething, type Utterance } from '../splitting/utterance.js';
import type { Referents } from './referents.js';

/** The noun that a verb of change, "new" or "same" picks out: "changing dentists", "the same phone". */
export function topicOf(tokens: Token[]): Token[] | undefined {
  const at = tokens.findLastIndex(
    (token) =>
      says(token, 'same new') || (is(token, 'VERB') && oneOf(CHANGING.get(baseOf(token.word)), 'to for')),
  );
  if (at < 0) return undefined;
  const end = endOfNounPhrase(tokens, at + 1);
  const nouns = tokens.slice(at + 1, end).filter((token) => is(token, 'NOUN'));
  const head = nouns.pop();
  const hasItsValue = says(tokens[end], 'to for with');
  if (!head || hasItsValue) return undefined;
  const noun = singular(head.word);
  return SMALL_TALK.has(noun) || ON_SCREEN.has(noun) ? undefined : [...nouns, reworded(head, noun)];
}

/** A topic lasts until another is raised, or until the speaker turns to a request. */
export function noteTopic(referents: Referents, utterance: Utterance): void {
  referents.topic =
    topicOf(tokensOf(utterance.clause)) ?? (asksForSomething(utterance) ? undefined : referents.topic);
}
