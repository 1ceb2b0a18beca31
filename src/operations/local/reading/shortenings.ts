import { type Clause, tenseOf } from '../english/clause.js';
import { is, says, type Token, trimPunctuation, until } from '../english/token.js';

/** A closing "if you ever need it" conditions the telling, and not the fact. */
function withoutOffer({ subject, rest }: Clause): Token[] {
  if (subject.length === 0 || says(subject[0], 'you')) return rest;
  const offer = until(
    rest,
    (token, index) => index > 0 && says(token, 'if case') && says(rest[index + 1], 'you that it'),
  );
  return offer === rest.length
    ? rest
    : trimPunctuation(rest.slice(0, says(rest[offer], 'case') ? offer - 1 : offer));
}

/**
 * A clause, and then the same with less of what surrounds its core. "After that trip I hate camping" points at
 * something unsaid, and "I hate camping" is still true.
 */
export function shortenings(whole: Clause): Clause[] {
  const rest = withoutOffer(whole);
  if (whole.subject.length === 0) return [{ ...whole, rest }];
  const isChat =
    whole.lead.some((token) => says(token, 'you')) && says(whole.lead[0], 'before as like since');
  // "After the mess on Monday" tells why; "after dinner" tells when.
  const isBackstory =
    says(whole.lead[0], 'after following') &&
    tenseOf(whole) === 'present' &&
    whole.lead.some((token) => is(token, 'DET', 'OF', 'DATE') && !says(token, 'every each a'));
  const lead = isChat || isBackstory ? [] : whole.lead;
  const bare = says(lead[0], 'after since with following as') ? [] : lead;
  const end = until(
    rest,
    (token, index) =>
      index > 0 &&
      (says(token, 'because since after') || (says(token, ',') && is(rest[index + 1], 'PREP', 'VERB'))),
  );
  const core =
    bare !== lead || end < rest.length
      ? [{ ...whole, lead: bare, rest: trimPunctuation(rest.slice(0, end)) }]
      : [];
  return [{ ...whole, lead, rest }, ...core];
}
