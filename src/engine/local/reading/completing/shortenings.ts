import { type Clause, tenseOf } from '../../../../english/clause.js';
import { anySays, is, says, type Token, trimPunctuation, until } from '../../../../english/token.js';

/**
 * A clause, and then the same with less of what surrounds its core. "After that trip I hate camping" points at
 * something unsaid, and "I hate camping" is still true.
 */
export function shortenings(whole: Clause): Clause[] {
  if (whole.subject.length === 0) return [whole];
  const lead = isChat(whole.lead) || isBackstory(whole) ? [] : whole.lead;
  const rest = says(whole.subject[0], 'you') ? whole.rest : withoutOffer(whole.rest);
  const full = { ...whole, lead, rest };

  const leadExplains = says(lead[0], 'after since with following as');
  const end = until(
    rest,
    (token, index) =>
      says(token, 'because since after') || (says(token, ',') && is(rest[index + 1], 'PREP', 'VERB')),
    1,
  );
  if (!leadExplains && end >= rest.length) return [full];
  return [full, { ...whole, lead: leadExplains ? [] : lead, rest: trimPunctuation(rest.slice(0, end)) }];
}

/** "Before you ask" */
function isChat(lead: Token[]): boolean {
  return says(lead[0], 'before as like since') && anySays(lead, 'you');
}

/** "After the mess on Monday" tells why; "after dinner" tells when. */
function isBackstory(clause: Clause): boolean {
  const { lead } = clause;
  const namesOccasion = lead.some((token) => is(token, 'DET', 'OF', 'DATE') && !says(token, 'every each a'));
  return says(lead[0], 'after following') && namesOccasion && tenseOf(clause) === 'present';
}

/** A closing "if you ever need it" conditions the telling, and not the fact. */
function withoutOffer(rest: Token[]): Token[] {
  const offer = until(
    rest,
    (token, index) => says(token, 'if case') && says(rest[index + 1], 'you that it'),
    1,
  );
  if (offer >= rest.length) return rest;
  return trimPunctuation(rest.slice(0, says(rest[offer], 'case') ? offer - 1 : offer));
}
