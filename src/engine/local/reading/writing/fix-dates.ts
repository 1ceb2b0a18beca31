import { type Clause, hasVerb, isProgressive, isReport, tenseOf } from '../../../../english/clause.js';
import { describeDate, describeWhen } from '../../../../english/dates/describe-date.js';
import type { DateMention } from '../../../../english/dates/find-dates.js';
import { anySays, is, says, type Token } from '../../../../english/token.js';

/** Phrases whose meaning moves with the day on which they are read. */
const DRIFTING =
  /\b(?:last|next|this|ago|back|past|coming|other)\b|^in |today|tonight|yesterday|tomorrow|tmrw/;

/** Prepositions that say no more than "when". */
const REPLACEABLE = 'over on at in';

/** What a time phrase means in this clause: a report looks back, and anything else looks ahead. */
export function dateIn(clause: Clause, token: Token, previous?: Token): DateMention | undefined {
  const isRescheduled = says(previous, 'to until till for by');
  const looksBack = (isReport(clause) && !isRescheduled) || says(previous, 'since');
  return looksBack ? token.dates?.past : token.dates?.future;
}

/** Spells out each time phrase of a clause whose meaning would drift. A birthday or a weekly slot is left as it is. */
export function fixDates(clause: Clause, tokens: Token[]): Token[] {
  const fixed: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const date = dateIn(clause, token, previous);
    if (!date?.relative || !meansOneDate(clause, token, previous, next)) fixed.push(token);
    else if (says(previous, 'between') && date.precision === 'day' && date.first !== date.last)
      fixed.splice(-1, 1, { ...token, text: describeWhen(date) });
    else if (standsAsNoun(clause, token, previous, next)) fixed.push({ ...token, text: describeDate(date) });
    else {
      // The date brings the preposition that suits it.
      if (says(previous, REPLACEABLE)) fixed[index - 1] = { ...(previous as Token), text: '' };
      fixed.push({ ...token, text: describeWhen(date) });
    }
  }
  return fixed;
}

function meansOneDate(clause: Clause, { word }: Token, previous?: Token, next?: Token): boolean {
  if (DRIFTING.test(word)) return true;
  if (says(previous, 'to from')) return false;
  if ((isReport(clause) || says(previous, 'since')) && !anySays(clause.verbs, 'born')) return true;
  const isWeekday = /^[a-z]+day\b/.test(word) && !says(next, 'to') && !is(next, 'NOUN');
  const isOccasion =
    tenseOf(clause) !== 'present' || isProgressive(clause) || hasVerb(clause, 'have start leave fly begin');
  return isWeekday && isOccasion;
}

/** "Tomorrow is", "until tomorrow", "tomorrow's flight" */
function standsAsNoun({ subject }: Clause, token: Token, previous?: Token, next?: Token): boolean {
  const isGoverned =
    is(previous, 'DET', 'POSS') ||
    (is(previous, 'PREP') && !says(previous, REPLACEABLE) && !says(previous, 'down along'));
  return isGoverned || is(next, 'OF') || subject.some(({ place }) => place === token.place);
}
