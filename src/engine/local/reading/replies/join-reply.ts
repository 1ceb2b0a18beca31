import { type Clause, hasVerb, tokensOf } from '../../../../english/clause.js';
import { baseOf } from '../../../../english/inflect.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import {
  anyIs,
  anySays,
  is,
  isIn,
  reworded,
  says,
  supplied,
  type Token,
  trimPunctuation,
  uncapitalized,
  until,
  wording,
} from '../../../../english/token.js';
import { NO, OFFERING, SMALL_TALK, YES } from '../../../../english/vocabulary/discourse.js';
import { isNameLike, isParticular } from '../../../../english/word-classes.js';
import { complete } from '../completing/complete.js';
import { compose } from '../completing/compose.js';
import type { Utterance } from '../splitting/utterance.js';
import { fillGap } from './fill-gap.js';
import { type TurnedQuestion, turnRound } from './turn-round.js';

/** A longer opening stands by itself. */
const LONGEST_REPLY = 3;

/** The words of a message's opening that only make sense as an answer. None, for a bare "yes". */
export function shortReply(opening: Utterance | undefined): Token[] | undefined {
  if (!opening) return [];
  const { clause, mood } = opening;
  const tokens = tokensOf(clause);
  if (mood === 'fragment') return complete(opening) ? undefined : tokens;
  if (mood !== 'statement') return mood !== 'question' && tokens.length <= LONGEST_REPLY ? tokens : undefined;
  if (/^(?:it|that|he|she) (?:is|would be) /.test(wording(tokens)))
    return clause.rest.some(isParticular) ? clause.rest : undefined;
  return clause.rest.length === 0 ? [] : undefined;
}

/** Joins a short reply to the question that it answers: "Where do you live?" and "Duluth". `said` is the reply's sentence. */
export function joinReply(asked: Token[], reply: Token[], said: Token[]): Clause | undefined {
  // The asker's own "I" can't be told from the answerer's once the question is turned round.
  if (anySays(asked, 'i my') || OFFERING.test(wording(asked))) return undefined;
  const question = turnRound(asked);
  if (!question?.body.length) return undefined;
  // A word alone, given for "which language?", names one even if it is spelled like a verb.
  if (reply.length === 1 && question.about.length > 0 && is(reply[0], 'VERB'))
    return fillGap(
      question,
      reply.map((token) => ({ ...token, tag: 'NAME' })),
    );

  const answer = answerIn(reply, question);
  // "No pork" answers with more than "no".
  const denies = isIn(said[0], NO) && !is(said[1], 'NOUN');
  const filled =
    answer.some(isAnswerWord) && !denies && !anyIs(answer, 'NOT') ? fillGap(question, answer) : undefined;
  if (filled || question.asks !== '') return filled;
  if (denies) return negate(affirm(question, said[0]));
  return isIn(said[0], YES) && !anySays(question.body, 'or') ? affirm(question, said[0]) : undefined;
}

function answerIn(reply: Token[], { asks, body }: TurnedQuestion): Token[] {
  const answer = trimPunctuation(
    reply.slice(until(reply, (token) => !says(token, 'just only probably mostly um uh'))),
  );
  const isOccupation = asks !== 'where' && hasVerb(parseClause(body), 'do') && !isNameLike(answer[0]);
  return isOccupation ? uncapitalized(answer) : answer;
}

function isAnswerWord(token: Token): boolean {
  const isChat = isIn(token, SMALL_TALK) || isIn(token, YES) || isIn(token, NO);
  return !isChat && !is(token, 'ADV', 'NOT', 'DET', 'PRON', 'PUNCT', 'AUX', 'PREP');
}

/** The claim rests on the "yes" or "no", so that word must be among its sources. */
function affirm({ body }: TurnedQuestion, assent: Token | undefined): Clause {
  const [first, ...others] = tokensOf(parseClause(body));
  return compose([{ ...(first as Token), place: assent?.place }], others);
}

function negate(clause: Clause): Clause {
  const [first, ...others] = clause.verbs;
  if (!first) return clause;
  const not = supplied('not', 'NOT');
  if (is(first, 'AUX')) return { ...clause, verbs: [first, not, ...others] };
  const base = baseOf(first.word);
  return {
    ...clause,
    verbs: [supplied(base === first.word ? 'do' : 'does', 'AUX'), not, reworded(first, base)],
  };
}
