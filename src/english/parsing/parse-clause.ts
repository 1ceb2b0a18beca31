import type { Clause } from '../clause.js';
import { baseOf, hasForm, mayBeParticiple } from '../inflect.js';
import { is, isIn, isNominal, pastAdverbs, says, type Token, until } from '../token.js';
import { MODALS, UNCHANGING_VERBS } from '../vocabulary/grammar.js';
import { PURSUITS } from '../vocabulary/nouns.js';
import { endOfLead } from './end-of-lead.js';
import { findFinite } from './find-finite.js';
import { opensWithVerb } from './opens-with-verb.js';

/**
 * Finds the subject and the verbs. With `guess`, a word tagged as a noun is taken as the verb
 * when the clause has no other and it agrees with the subject.
 */
export function parseClause(all: Token[], guess = true): Clause {
  const lead = all.slice(0, endOfLead(all));
  // Copies, since the parse corrects their tags.
  const tokens = all.slice(lead.length).map((token) => ({ ...token }));
  const opening = pastAdverbs(tokens);
  const lacksSubject = opensWithVerb(tokens, guess);
  if (!lacksSubject) takeAsNoun(tokens[opening]);
  const finite = lacksSubject ? opening : findFinite(tokens, guess);
  if (finite === tokens.length) return { lead, subject: [], verbs: [], rest: tokens };

  const start = tokens.findLastIndex((token, index) => index < finite && !is(token, 'ADV', 'NOT')) + 1;
  // "My hobby is bookbinding" names an activity.
  const namesActivity =
    finite === tokens.length - 2 && says(tokens[finite], 'is') && isIn(tokens[start - 1], PURSUITS);
  const end = namesActivity ? finite + 1 : endOfVerbs(tokens, finite);
  if (namesActivity) takeAsNoun(tokens[end]);
  for (const verb of [tokens[finite], tokens[end - 1]]) if (verb && !is(verb, 'AUX')) verb.tag = 'VERB';

  const before = tokens.slice(0, start);
  for (const token of before) if (hasForm(token, 'ing')) takeAsNoun(token);
  const from = endsInBareSpeaker(before) ? start - 1 : 0;
  return {
    lead: [...lead, ...before.slice(0, from)],
    subject: before.slice(from),
    verbs: tokens.slice(start, end),
    rest: tokens.slice(end),
  };
}

function takeAsNoun(token: Token | undefined): void {
  if (token?.tag === 'VERB') token.tag = 'NOUN';
}

/** Whatever comes before a bare "I" or "we" only leads up to it. */
function endsInBareSpeaker(words: Token[]): boolean {
  return (
    says(words.at(-1), 'i we') && !is(words.at(-2), 'CONJ', 'SUB', 'WH') && !says(words[0], 'like the a')
  );
}

function endOfVerbs(tokens: Token[], finite: number): number {
  const next = until(tokens, (token) => !is(token, 'ADV', 'NOT') && !says(token, 'all both'), finite + 1);
  return helps(baseOf(tokens[finite]?.word ?? ''), tokens[next], tokens[next + 1])
    ? endOfVerbs(tokens, next)
    : finite + 1;
}

/** Whether a verb is only the auxiliary of the word after it. */
function helps(helper: string, word: Token | undefined, after: Token | undefined): boolean {
  if (!word || is(word, 'NAME', 'CODE')) return false;
  const isVerb = is(word, 'VERB', 'AUX');
  if (helper === 'be')
    return hasForm(word, 'ing') ? isVerb || is(word, 'NOUN') : isVerb && mayBeParticiple(word);
  if (helper === 'have') return mayBeParticiple(word) && (isVerb || !isNominal(after));
  if (helper === 'get') return isVerb && mayBeParticiple(word);
  const isBare = hasForm(word, 'base') || isIn(word, UNCHANGING_VERBS);
  return (helper === 'do' || MODALS.has(helper)) && isVerb && isBare;
}
