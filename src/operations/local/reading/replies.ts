import type { Turn } from '../../operations.js';
import { type Clause, parseClause, tokensOf, verbOf } from '../english/clause.js';
import { baseOf, thirdPerson } from '../english/inflect.js';
import { endOfNounPhrase, isNameLike } from '../english/noun-phrase.js';
import { sentences } from '../english/sentences.js';
import { tag } from '../english/tag.js';
import { is, says, supplied, type Token, trimPunctuation, until, wording } from '../english/token.js';
import { tokenize } from '../english/tokenize.js';
import { NO, SMALL_TALK, YES } from '../vocabulary/discourse.js';
import { complete } from './complete.js';
import { compose } from './compose.js';
import type { Utterance } from './split-clauses.js';

/** How much of the end of another's turn is searched for its question. */
const QUESTION_WINDOW = 400;

const TURNED: Record<string, string> = { you: 'I', your: 'my', yours: 'mine', yourself: 'myself' };

/** Questions that offer help or ask for the present task's details, whose answers don't last. */
const OFFERS =
  /\b(?:would|should|shall|can|could|want|need|mean|help|ready|sure|think|know|see|today|feeling|mind|find)\b/;

/** The preposition that joins an answer to "where" to its verb. */
const WHERE: Record<string, string> = {
  work: 'at',
  study: 'at',
  shop: 'at',
  bank: 'with',
  go: 'to',
  move: 'to',
  deploy: 'to',
};

interface Question {
  /** "what", "how many", and so on; empty for a question that takes yes or no. */
  asks: string;
  /** The noun that is asked about: "which editor". */
  about: Token[];
  /** The rest, in the order of a statement and from the answerer's side. */
  body: Token[];
}

function readQuestion(asked: Token[]): Question | undefined {
  const tokens = asked.map((token) =>
    Object.hasOwn(TURNED, token.word)
      ? { ...token, text: TURNED[token.word] ?? '', word: TURNED[token.word]?.toLowerCase() ?? '' }
      : token,
  );
  const auxiliary = until(tokens, (token) => is(token, 'AUX'));
  const helper = tokens[auxiliary];
  if (!helper || (auxiliary > 0 && !is(tokens[0], 'WH'))) return undefined;
  const asking = says(tokens[0], 'how') ? Math.min(2, auxiliary) : Math.min(1, auxiliary);
  const after = tokens.slice(auxiliary + 1).filter((token) => !says(token, 'any ever'));
  let end = is(after[0], 'PRON') ? 1 : endOfNounPhrase(after);
  const supports = baseOf(helper.word) === 'do';
  if (supports && end > 1 && !is(after[end], 'VERB', 'AUX', 'ADV')) end--;
  const [subject, predicate] = [after.slice(0, end), after.slice(end)];

  let verbs = [
    { ...helper, text: says(subject[0], 'i') && says(helper, 'are') ? 'am' : helper.word, glued: false },
  ];
  const main = predicate.findIndex((token) => !is(token, 'ADV'));
  if (supports && predicate[main]) {
    const word = says(helper, 'does') ? thirdPerson(predicate[main].word) : predicate[main].word;
    predicate[main] = { ...predicate[main], text: word, word, tag: 'VERB' };
    if (!says(helper, 'did')) verbs = [];
  }
  return {
    asks: wording(tokens.slice(0, asking)),
    about: tokens.slice(asking, auxiliary),
    body: [...subject, ...verbs, ...predicate],
  };
}

function negate(clause: Clause): Clause {
  const [first, ...others] = clause.verbs;
  if (!first) return clause;
  const not = supplied('not', 'NOT');
  if (is(first, 'AUX')) return { ...clause, verbs: [first, not, ...others] };
  const base = baseOf(first.word);
  return {
    ...clause,
    verbs: [supplied(base === first.word ? 'do' : 'does', 'AUX'), not, { ...first, text: base, word: base }],
  };
}

function fill({ asks, about, body }: Question, answer: Token[]): Clause | undefined {
  const clause = parseClause(body);
  const verb = verbOf(clause);
  const stranded = is(body.at(-1), 'PREP');
  const bare = stranded && is(answer[0], 'PREP') ? answer.slice(1) : answer;
  const joined = (preposition: string): Clause =>
    compose(body, stranded || is(answer[0], 'PREP') ? '' : preposition, bare);
  const intoObject = (...object: (string | Token[])[]): Clause =>
    stranded ? compose(body, ...object) : compose(clause.subject, clause.verbs, ...object, clause.rest);

  switch (asks) {
    case '':
      return body.some((token) => says(token, 'or')) && !says(clause.rest[0], 'had') && !/^have$/.test(verb)
        ? compose(clause.subject, clause.verbs, answer)
        : verb === 'have' && !is(answer[0], 'PREP')
          ? compose(body, [supplied(':', 'PUNCT')], answer)
          : undefined;
    case 'where':
      return joined(WHERE[verb] ?? 'in');
    case 'when':
      return joined(
        is(answer[0], 'DATE') && !/\d|day$/.test(answer[0]?.word ?? '')
          ? ''
          : is(answer[0], 'NUM')
            ? 'at'
            : 'on',
      );
    case 'how old':
      return is(answer[0], 'NUM') ? compose(body, answer.slice(0, 1), 'years old') : undefined;
    case 'how long':
      return joined(verb === 'be' && clause.rest.length === 0 ? '' : 'for');
    case 'how many':
      return intoObject(answer.slice(0, 1), about);
    case 'how often':
    case 'how much':
    case 'how tall':
    case 'how':
      return asks === 'how' && verb === 'be' ? undefined : joined('');
    case 'what':
    case 'which':
    case 'who': {
      if (verb === 'do')
        return /^(?:|for (?:work|a living))$/.test(wording(clause.rest))
          ? compose(
              clause.subject,
              [supplied(says(clause.subject[0], 'i') ? 'work' : 'works', 'VERB')],
              is(answer[0], 'DET') ? 'as' : 'as a',
              answer,
            )
          : undefined;
      const kind = about.slice(says(about[1], 'of') ? 2 : 0);
      if (says(kind[0], 'way direction')) return joined('');
      if (says(kind[0], 'time day')) return joined(says(kind[0], 'time') ? 'at' : 'on');
      const explains = kind.length > 0 && (verb === 'use' || (verb === 'be' && !is(bare[0], 'DET')));
      return explains
        ? compose(body, bare, says(clause.subject[0], 'i') ? 'as my' : 'as the', kind)
        : intoObject(bare);
    }
    default:
      return undefined;
  }
}

/** The last question of the turn before, if another asked it. */
export function questionBefore(turns: Turn[], index: number): Token[] | undefined {
  const turn = turns[index - 1];
  if (
    !turn ||
    turn.speaker === turns[index]?.speaker ||
    turn.origin === 'tool' ||
    turn.origin === 'instruction'
  )
    return undefined;
  const offset = Math.max(0, turn.text.length - QUESTION_WINDOW);
  const all = sentences(tokenize(turn.text.slice(offset), { turn: index - 1, offset }));
  const asked = all.findLast((sentence) => sentence.at(-1)?.word.includes('?'));
  if (!asked) return undefined;
  const tokens = tag(asked);
  // "Any allergies?" is "do you have any allergies?".
  if (says(tokens[0], 'any'))
    return [
      supplied('do', 'AUX'),
      supplied('you', 'PRON'),
      supplied('have', 'VERB'),
      ...tokens.slice(0, endOfNounPhrase(tokens)),
    ];
  const start = until(
    tokens,
    (token, at) => is(token, 'WH', 'AUX') && (at === 0 || is(tokens[at - 1], 'PUNCT', 'CONJ', 'ADV')),
  );
  return trimPunctuation(
    tokens.slice(
      start,
      until(tokens, (token) => says(token, ', ( - — so'), start),
    ),
  );
}

/** The words of a message's opening that only make sense as an answer. None, for a bare "yes". */
export function shortReply(opening: Utterance | undefined): Token[] | undefined {
  if (!opening) return [];
  const { clause, mood } = opening;
  const tokens = tokensOf(clause);
  if (mood === 'fragment') return complete(opening) ? undefined : tokens;
  if (mood === 'statement' && /^(?:it|that|he|she) (?:is|would be) /.test(wording(tokens)))
    return clause.rest.some((token) => isNameLike(token) || is(token, 'NUM', 'DATE'))
      ? clause.rest
      : undefined;
  if (mood === 'statement') return clause.rest.length === 0 ? [] : undefined;
  return mood !== 'question' && tokens.length <= 3 ? tokens : undefined;
}

/** Joins a short reply to the question that it answers: "Where do you live?" and "Duluth". */
export function joinReply(asked: Token[], reply: Token[], said: Token[]): Clause | undefined {
  const question = readQuestion(asked);
  // The asker's own "I" can't be told from the answerer's once the question is turned round.
  const isOwn = asked.some((token) => says(token, 'i my'));
  if (!question || isOwn || OFFERS.test(wording(asked)) || question.body.length === 0) return undefined;
  // A word alone, given for "which language?", names one even if it is spelled like a verb.
  if (reply.length === 1 && question.about.length > 0 && is(reply[0], 'VERB'))
    return fill(question, [{ ...(reply[0] as Token), tag: 'NAME' }]);
  const first = until(reply, (token) => !says(token, 'just only probably mostly um uh'));
  const answer = trimPunctuation(reply.slice(first)).map((token, index) =>
    index === 0 &&
    !isNameLike(token) &&
    question.asks !== 'where' &&
    verbOf(parseClause(question.body)) === 'do'
      ? { ...token, text: token.word }
      : token,
  );
  const informs = answer.some(
    (token) =>
      !is(token, 'ADV', 'NOT', 'DET', 'PRON', 'PUNCT', 'AUX', 'PREP') &&
      !SMALL_TALK.has(token.word) &&
      !YES.has(token.word) &&
      !NO.has(token.word),
  );
  // "No pork" answers with more than "no".
  const [yes, no] = [YES.has(said[0]?.word ?? ''), NO.has(said[0]?.word ?? '') && !is(said[1], 'NOUN')];
  const filled =
    informs && !no && !answer.some((token) => is(token, 'NOT')) ? fill(question, answer) : undefined;
  if (filled) return filled;
  if (question.asks !== '' || !(yes || no) || (yes && question.body.some((token) => says(token, 'or'))))
    return undefined;

  const clause = parseClause(question.body);
  // The claim rests on the "yes" or "no", so that word must be among its sources.
  const [subject, ...others] = tokensOf(clause);
  const cited = compose([{ ...(subject as Token), place: said[0]?.place }], others);
  return no ? negate(cited) : cited;
}
