import { hasVerb } from '../../../english/clause.js';
import { isNominal, isOwner, oneOf, says, type Token } from '../../../english/token.js';
import { TIES } from '../../../english/vocabulary/concepts.js';
import { isCompanion, isHealthWord } from '../../../english/word-classes.js';
import type { Frame } from '../meaning/frame.js';
import { isSpeaker } from '../meaning/speaker.js';
import { nested, same, within, without } from '../meaning/term-sets.js';
import { conceptsOf, termsOf } from '../meaning/terms.js';
import { type Comparison, FINDINGS } from './comparison.js';
import type { Holder } from './holder.js';

const TYING = conceptsOf(TIES);

/** Compares two claims of which one is negated. */
export function compareDenial(earlier: Frame, later: Frame, holder: Holder): Comparison {
  const [denial, claim] = earlier.negated ? [earlier, later] : [later, earlier];
  // "X doesn't like Ana" takes back nothing that is said of Ana.
  const isOfSpeakerOnly = holder === 'mentioned' && isSpeaker(denial.clause.subject) && !denial.ended;
  if (isOfSpeakerOnly || endsOnlyTie(denial, claim) || !takesBack(denial, claim)) return FINDINGS.otherDenial;
  return later.hedged || (denial === later && leavesPart(denial, claim)) ? FINDINGS.mayDeny : FINDINGS.denies;
}

/** Breaking up with Tom ends "X's partner is Tom", and leaves Tom his allergy. So does his leaving or retiring. */
function endsOnlyTie(denial: Frame, claim: Frame): boolean {
  const { subject, rest } = claim.clause;
  const isTie = isSpeaker(subject) || rest.some(isOwner);
  const saysOnlyWho = within(denial.terms, termsOf(subject)) && !isCompanion(subject.at(-1));
  if (!denial.ended || !saysOnlyWho || isTie) return false;
  if (claim.names.length > 0 && isSpeaker(denial.clause.subject)) return true;
  const isOfLife =
    claim.roles.length > 0 ||
    claim.attitude ||
    rest.some(isHealthWord) ||
    claim.slots.some(({ personal }) => personal);
  const isOfJob = claim.slots.some(({ attribute }) => oneOf(attribute, 'works_at occupation'));
  return isOfLife && !isOfJob && !hasVerb(denial.clause, 'die pass');
}

function takesBack(denial: Frame, claim: Frame): boolean {
  const isOfSameTime = denial.time === claim.time || (denial.ended && denial.time === 'state');
  if (claim.time === 'event' || !isOfSameTime || denial.terms.length === 0) return false;
  if (claim.attitude) return denial.attitude && reversesAttitude(denial, claim);
  const affirmed = [
    ...claim.terms,
    ...claim.slots.flatMap(({ topic, attribute }) => (attribute ? topic : [])),
  ];
  return (
    within(denial.terms, affirmed) ||
    deniesValue(denial, claim) ||
    (denial.ended && ends(denial, claim, affirmed))
  );
}

/** Only "no longer" lets the two differ in detail: one may like jazz and dislike free jazz. */
function reversesAttitude({ terms, ended }: Frame, claim: Frame): boolean {
  return same(terms, claim.terms) || (ended && terms.length > 1 && nested(terms, claim.terms));
}

function deniesValue(denial: Frame, claim: Frame): boolean {
  return denial.slots.some(
    ({ attribute, topic, value }) =>
      attribute &&
      claim.slots.some(
        (other) => other.attribute === attribute && same(topic, other.topic) && nested(value, other.value),
      ),
  );
}

/** "Quit their job at Acme" ends "works at Acme", and "gave up playing chess on weekends" ends "plays chess". */
function ends({ terms, object }: Frame, claim: Frame, affirmed: string[]): boolean {
  // Removing the Redis timeout doesn't end the use of Redis.
  if (claim.terms.length === 0 || !within(without(object, TYING), affirmed)) return false;
  const untied = without(terms, TYING);
  const namesValue = claim.slots.some(
    ({ type, value, topic }) =>
      type === 'name' && within(value, terms) && within(untied, [...value, ...topic]),
  );
  return namesValue || within(claim.terms, terms) || (untied.length > 0 && within(untied, affirmed));
}

/** Giving up tennis takes back only half of "plays tennis and golf". */
function leavesPart(denial: Frame, { terms, clause: { rest } }: Frame): boolean {
  const isUndeniedPair = (token: Token, index: number): boolean =>
    says(token, 'and') &&
    isNominal(rest[index + 1]) &&
    !within(termsOf(rest.slice(index - 1, index + 2)), denial.terms);
  return !within(terms, denial.terms) && rest.some(isUndeniedPair);
}
