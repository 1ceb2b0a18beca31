import { baseOf, thirdPerson } from '../../../../english/inflect.js';
import { endOfNounPhrase } from '../../../../english/noun-phrase.js';
import { is, reworded, says, type Token, until, wording } from '../../../../english/token.js';
import { byPhrase } from '../../../../english/vocabulary/lists.js';

/** A question as a statement with a gap, from the answerer's side. */
export interface TurnedQuestion {
  /** "what", "how many", and so on; empty for a question that takes yes or no. */
  asks: string;
  /** The noun that is asked about: "which editor". */
  about: Token[];
  /** The rest, in the order of a statement. */
  body: Token[];
}

const TURNED = byPhrase({ I: 'you', my: 'your', mine: 'yours', myself: 'yourself' });

/** "Where do you live" becomes "where" and "I live". */
export function turnRound(asked: Token[]): TurnedQuestion | undefined {
  const tokens = asked.map((token) => reworded(token, TURNED.get(token.word) ?? token.text));
  const at = until(tokens, (token) => is(token, 'AUX'));
  const helper = tokens[at];
  if (!helper || (at > 0 && !is(tokens[0], 'WH'))) return undefined;
  const asking = Math.min(says(tokens[0], 'how') ? 2 : 1, at);
  const after = tokens.slice(at + 1).filter((token) => !says(token, 'any ever'));
  return {
    asks: wording(tokens.slice(0, asking)),
    about: tokens.slice(asking, at),
    body: inStatementOrder(helper, after),
  };
}

function inStatementOrder(helper: Token, after: Token[]): Token[] {
  const isDo = baseOf(helper.word) === 'do';
  let end = is(after[0], 'PRON') ? 1 : endOfNounPhrase(after);
  // In "does your sister work", the verb was tagged as a noun.
  if (isDo && end > 1 && !is(after[end], 'VERB', 'AUX', 'ADV')) end--;
  const [subject, predicate] = [after.slice(0, end), after.slice(end)];
  const text = says(subject[0], 'i') && says(helper, 'are') ? 'am' : helper.word;
  const moved = { ...helper, text, glued: false };

  const at = until(predicate, (token) => !is(token, 'ADV'));
  const main = predicate[at];
  if (!isDo || !main) return [...subject, moved, ...predicate];
  predicate[at] = {
    ...reworded(main, says(helper, 'does') ? thirdPerson(main.word) : main.word),
    tag: 'VERB',
  };
  return [...subject, ...(says(helper, 'did') ? [moved] : []), ...predicate];
}
