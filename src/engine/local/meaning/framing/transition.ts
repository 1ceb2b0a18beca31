import { type Clause, hasVerb, isPassive, isReport, tenseOf, verbOf } from '../../../../english/clause.js';
import { endOfNounPhrase } from '../../../../english/noun-phrase.js';
import {
  anySays,
  is,
  says,
  startsInfinitive,
  type Token,
  trimPunctuation,
  until,
} from '../../../../english/token.js';
import { byPhrase } from '../../../../english/vocabulary/lists.js';
import { CHANGING } from '../../../../english/vocabulary/verbs.js';
import { isNameLike } from '../../../../english/word-classes.js';
import { measuresOf } from '../measures.js';
import { statesPreference } from './attitude.js';

/** What a verb of change says changed, and into what. */
export interface Transition {
  object: Token[];
  target: Token[];
}

/** A clause's complement, apart from the value that it gives up. */
interface Values {
  rest: Token[];
  former: Token[];
  transition?: Transition;
}

/** The new value follows "to", is an amount that follows "to", or follows "for" or "with". */
type Way = 'to' | 'amount' | 'for';

/** The verbs whose new value follows some other word. */
const LINKS = byPhrase({ in: 'rewrite', 'to for': 'reschedule', 'to until till': 'postpone' });

/** How the clause's verb names a new value, if it tells of a change. */
export function wayOf(clause: Clause): Way | undefined {
  return CHANGING.get(verbOf(clause)) ?? wayByParticle(clause);
}

/** Tells the old value from the new: "moved from Leeds to York", "uses tabs, not spaces". */
export function valuesIn(clause: Clause): Values {
  const plain = withoutRejected(clause);
  const way = wayOf(clause);
  if (!way || isHabitual(clause)) return plain;

  const { rest, former } = withoutOrigin(plain.rest, way) ?? plain;
  const links = way === 'for' ? 'for with by to' : (LINKS.get(verbOf(clause)) ?? 'to into onto until');
  const link = until(rest, (token) => says(token, links));
  const object = rest.slice(0, link).filter((token) => !is(token, 'ADV', 'PREP', 'DATE', 'PRON'));
  const target = rest.slice(link + 1, endOfValue(rest, link + 1));
  if (target.length === 0 || is(target[0], 'VERB', 'PRON'))
    return way === 'to' && former.length > 0 ? { rest, former } : plain;

  if (way === 'for') {
    // "Sold it for 500" names a price.
    if (is(target[0], 'NUM', 'DATE')) return plain;
    return {
      rest: rest.slice(link),
      former: isPassive(clause) ? clause.subject : object,
      transition: { object: [], target },
    };
  }
  const changes =
    way === 'to' || wayByParticle(clause) === 'to' || changesAmount(clause, { rest, former }, target);
  return changes ? { rest, former, transition: { object, target } } : plain;
}

function endOfValue(tokens: Token[], from: number): number {
  return Math.max(from + 1, endOfNounPhrase(tokens, from));
}

/** "The job converts files to PDF" tells what it always does. */
function isHabitual(clause: Clause): boolean {
  const { subject, verbs } = clause;
  const isSimplePresent =
    verbs.length === 1 && tenseOf(clause) === 'present' && verbs[0]?.word.endsWith('s') === true;
  return isSimplePresent && is(subject[0], 'NOUN', 'DET', 'NAME') && !hasVerb(clause, 'be');
}

/** "Went up to 1100" does, and "went to 3 concerts" doesn't. */
function changesAmount(clause: Clause, { rest, former }: Values, target: Token[]): boolean {
  if (measuresOf(target).length === 0) return false;
  return (
    !hasVerb(clause, 'go') ||
    says(rest[0], 'up down') ||
    former.length > 0 ||
    says(clause.subject.at(-1), 'team')
  );
}

/** Takes out "from X". */
function withoutOrigin(rest: Token[], way: Way): Values | undefined {
  const from = until(rest, (token) => says(token, way === 'to' ? 'from off' : 'from'));
  if (from >= rest.length - 1 || says(rest[from + 1], 'now')) return undefined;
  const end = endOfValue(rest, says(rest[from + 1], 'of') ? from + 2 : from + 1);
  return { rest: [...rest.slice(0, from), ...rest.slice(end)], former: rest.slice(from + 1, end) };
}

/** Takes out "instead of X", ", not X" and the like. */
function withoutRejected(clause: Clause): Values {
  const { rest } = clause;
  const chooses = statesPreference(clause) || hasVerb(clause, 'choose pick');
  const at = until(rest, (token, index) => {
    const [previous, next] = [rest[index - 1], rest[index + 1]];
    if (says(token, 'instead rather')) return says(next, 'of than');
    if (!previous) return false;
    if (says(token, 'over than to')) return chooses && !startsInfinitive(rest, index);
    if (is(token, 'NOT'))
      return is(previous, 'PUNCT', 'CONJ', 'NOUN', 'NAME', 'NUM', 'DATE') && !is(next, 'VERB');
    return says(token, 'replacing');
  });
  if (at === rest.length) return { rest, former: [] };
  const from = until(rest, (token) => !is(token, 'PREP'), at + 1);
  const end = endOfValue(rest, from);
  return { rest: [...trimPunctuation(rest.slice(0, at)), ...rest.slice(end)], former: rest.slice(from, end) };
}

/** Any verb tells of a change when it goes "over to" a name, or "up to" or "down to" an amount. */
function wayByParticle(clause: Clause): Way | undefined {
  const tokens = [...clause.verbs, ...clause.rest];
  const at = tokens.findIndex(
    (token, index) => says(token, 'over up down back forward') && says(tokens[index + 1], 'to'),
  );
  if (at < 0) return undefined;
  if (says(tokens[at], 'over'))
    return isReport(clause) && tokens.slice(at + 2, at + 4).some(isNameLike) ? 'to' : undefined;
  const isNewLevel = hasVerb(clause, 'be') && (says(tokens[at], 'down') || anySays(tokens, 'now'));
  return isReport(clause) || isNewLevel ? 'amount' : undefined;
}
