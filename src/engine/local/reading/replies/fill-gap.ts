import { type Clause, hasVerb, verbOf } from '../../../../english/clause.js';
import { withArticle } from '../../../../english/noun-phrase.js';
import { parseClause } from '../../../../english/parsing/parse-clause.js';
import { anySays, is, says, supplied, type Token, wording } from '../../../../english/token.js';
import { PLACE_PREPOSITIONS } from '../../../../english/vocabulary/verbs.js';
import { compose } from '../completing/compose.js';
import type { TurnedQuestion } from './turn-round.js';

/** A question's statement, and the answer that is to go into it. */
class Gap {
  readonly clause: Clause;
  /** The answer, less a preposition that the question already ends with. */
  readonly bare: Token[];
  private readonly isStranded: boolean;

  constructor(
    readonly body: Token[],
    readonly answer: Token[],
  ) {
    this.clause = parseClause(body);
    this.isStranded = is(body.at(-1), 'PREP');
    this.bare = this.isStranded && is(answer[0], 'PREP') ? answer.slice(1) : answer;
  }

  /** The answer at the end, after a preposition unless either side has its own. */
  atEnd(preposition = ''): Clause {
    return compose(this.body, this.isStranded || is(this.answer[0], 'PREP') ? '' : preposition, this.bare);
  }

  asObject(...object: Token[][]): Clause {
    const { subject, verbs, rest } = this.clause;
    return this.isStranded ? compose(this.body, ...object) : compose(subject, verbs, ...object, rest);
  }
}

/** Puts an answer where its question left a gap. */
export function fillGap({ asks, about, body }: TurnedQuestion, answer: Token[]): Clause | undefined {
  const gap = new Gap(body, answer);
  const verb = verbOf(gap.clause);
  switch (asks) {
    case '':
      return choiceOrDetail(gap);
    case 'what':
    case 'which':
    case 'who':
      return verb === 'do' ? occupation(gap) : thing(gap, about);
    case 'where':
      return gap.atEnd(PLACE_PREPOSITIONS.get(verb) ?? 'in');
    case 'when':
      return gap.atEnd(prepositionOfTime(answer[0]));
    case 'how':
      return verb === 'be' ? undefined : gap.atEnd();
    case 'how old':
      return is(answer[0], 'NUM') ? compose(body, answer.slice(0, 1), 'years old') : undefined;
    case 'how long':
      return gap.atEnd(verb === 'be' && gap.clause.rest.length === 0 ? '' : 'for');
    case 'how many':
      return gap.asObject(answer.slice(0, 1), about);
    case 'how often':
    case 'how much':
    case 'how tall':
      return gap.atEnd();
    default:
      return undefined;
  }
}

function prepositionOfTime(time: Token | undefined): string {
  if (time?.tag === 'DATE' && !/\d|day$/.test(time.word)) return '';
  return is(time, 'NUM') ? 'at' : 'on';
}

/** "Do you drink tea or coffee?" is answered with a choice, and "do you have pets?" with what they are. */
function choiceOrDetail({ body, clause, answer }: Gap): Clause | undefined {
  if (hasVerb(clause, 'have'))
    return is(answer[0], 'PREP') ? undefined : compose(body, [supplied(':', 'PUNCT')], answer);
  return anySays(body, 'or') && !says(clause.rest[0], 'had')
    ? compose(clause.subject, clause.verbs, answer)
    : undefined;
}

/** "What do you do?" */
function occupation({ clause: { subject, rest }, answer }: Gap): Clause | undefined {
  if (!/^(?:|for (?:work|a living))$/.test(wording(rest))) return undefined;
  return compose(
    subject,
    [supplied(says(subject[0], 'i') ? 'work' : 'works', 'VERB')],
    'as',
    withArticle(answer),
  );
}

/** "Which editor do you use?" gives "I use Vim as my editor". */
function thing(gap: Gap, about: Token[]): Clause {
  const { body, clause, bare } = gap;
  const kind = about.slice(says(about[1], 'of') ? 2 : 0);
  if (says(kind[0], 'way direction')) return gap.atEnd();
  if (says(kind[0], 'time day')) return gap.atEnd(says(kind[0], 'time') ? 'at' : 'on');
  const needsKind = hasVerb(clause, 'use') || (hasVerb(clause, 'be') && !is(bare[0], 'DET'));
  if (kind.length === 0 || !needsKind) return gap.asObject(bare);
  return compose(body, bare, says(clause.subject[0], 'i') ? 'as my' : 'as the', kind);
}
