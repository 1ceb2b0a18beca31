import { verbOf } from '../english/clause.js';
import { is, isNominal } from '../english/token.js';
import { CONTRASTS, TIES } from '../vocabulary/concepts.js';
import { REGIONS } from '../vocabulary/nouns.js';
import type { Frame } from './frame.js';
import { TIMES } from './measures.js';
import { isSpeaker, type Slot } from './slot.js';
import { conceptsOf, nested, same, termsOf, within, without } from './terms.js';

export interface Comparison {
  verdict: 'contradicts' | 'supersedes' | 'duplicate' | 'consistent';
  why: string;
}

/** How the later claim was introduced, which its wording may no longer show. */
export interface Telling {
  changed: boolean;
  /** It corrects something that was said just before. */
  corrects: boolean;
}

const CONTRASTING = conceptsOf(CONTRASTS);
const PERIODS = conceptsOf(['day night week month year hour']);
const TYING = conceptsOf(TIES);

/** Whether two claims are about the same person or thing, or one is about something that the other mentions. */
export function holderOf(a: Frame, b: Frame): 'same' | 'mentioned' | undefined {
  if (a.owner && b.owner && a.owner !== b.owner) return undefined;
  if (a.names.length > 0 && b.names.length > 0)
    return nested(a.names, b.names) &&
      (nested(a.roles, b.roles) || (same(a.names, b.names) && a.names.length > 1))
      ? 'same'
      : undefined;
  if (a.roles.length > 0 && b.roles.length > 0) return same(a.roles, b.roles) ? 'same' : undefined;
  const [about, other] = a.names.length + a.roles.length > 0 ? [a, b] : [b, a];
  if (about.names.length + about.roles.length === 0) return 'same';
  const mentioned = [...other.terms, ...other.former];
  if ([about.names, about.roles].some((terms) => terms.length > 0 && within(terms, mentioned)))
    return 'mentioned';
  // "Our database" may well be "Ledger's database", but "my birthday" is not "Kai's".
  return about.roles.length === 0 && other.roles.length === 0 && a.atWork && b.atWork
    ? 'mentioned'
    : undefined;
}

/** Whether a negation takes back what the other claim affirms. */
function denies(denial: Frame, claim: Frame): boolean {
  if (claim.time === 'event' || (denial.time !== claim.time && !(denial.ended && denial.time === 'state')))
    return false;
  const affirmed = [
    ...claim.terms,
    ...claim.slots.flatMap(({ topic, attribute }) => (attribute ? topic : [])),
  ];
  const denied = denial.terms;
  if (
    denied.length === 0 ||
    (claim.attitude && !denial.attitude && !same(without(claim.terms, ['like']), denied))
  )
    return false;
  if (claim.attitude)
    return (
      denial.attitude &&
      (same(denied, claim.terms) || (denial.ended && nested(denied, claim.terms) && denied.length > 1))
    );
  if (within(denied, affirmed)) return true;
  const sameValue = denial.slots.some(
    (slot) =>
      slot.attribute &&
      claim.slots.some(
        (other) =>
          other.attribute === slot.attribute &&
          same(slot.topic, other.topic) &&
          nested(slot.value, other.value),
      ),
  );
  // Removing the Redis timeout doesn't end the use of Redis.
  if (sameValue || !denial.ended || !within(without(denial.object, TYING), affirmed)) return sameValue;
  const untied = without(denied, TYING);
  const namesValue = claim.slots.some(
    ({ type, value, topic }) =>
      type === 'name' && within(value, denied) && within(untied, [...value, ...topic]),
  );
  // "Quit their job at Acme" ends "works at Acme", and "gave up playing chess on weekends" ends "plays chess".
  return (
    claim.terms.length > 0 &&
    (within(claim.terms, denied) || (untied.length > 0 && within(untied, affirmed)) || namesValue)
  );
}

/** Whether a claim names the other's value as the one that it gives up. */
function replaces(later: Frame, earlier: Frame): boolean {
  if (
    later.former.length === 0 ||
    earlier.time === 'event' ||
    (later.time === 'plan' && earlier.time !== 'plan') ||
    (earlier.attitude && !later.attitude && earlier.slots.every(({ takes }) => takes !== 'one'))
  )
    return false;
  const topics = earlier.slots.flatMap(({ topic }) => topic);
  const isGivenUp =
    within(later.former, [...earlier.terms, ...topics]) ||
    earlier.slots.some(({ value, type }) => type === 'name' && within(value, later.former));
  const [now] = later.slots;
  const [then] = earlier.slots;
  if (!isGivenUp || (now && within(now.value, earlier.terms))) return false;
  if (now?.personal && then?.personal)
    return earlier.slots.some(({ attribute }) => attribute === now.attribute);
  if (
    now?.personal &&
    !now.category &&
    !earlier.slots.some(({ value }) => nested(value, later.former) && now.attribute === 'works_at')
  )
    return false;
  const dates = termsOf([...earlier.tokens, ...later.tokens].filter((token) => is(token, 'DATE')));
  // Both may name what the value belongs to, and then it must be the same.
  const [a, b] = [earlier, later].map(({ terms, slots }) =>
    without(terms, [...later.former, ...slots.flatMap(({ value }) => value), ...dates]),
  ) as [string[], string[]];
  return (
    a.length === 0 ||
    b.length === 0 ||
    nested(a, b) ||
    later.time === 'plan' ||
    (earlier.attitude && later.attitude)
  );
}

/** How surely two slots are the same attribute. */
function topicMatch(a: Slot, b: Slot, holders: string[], changed: boolean): 'sure' | 'unsure' | undefined {
  const types = [a.type, b.type];
  const counted = types.includes('number') && types.some((type) => /^(?:money|clock|mass)$/.test(type));
  if ((a.type !== b.type && !counted) || (a.category && b.category && a.category !== b.category))
    return undefined;
  if (a.personal && b.personal && a.attribute !== b.attribute) return undefined;
  const [first, second] = [without(a.topic, holders), without(b.topic, holders)];
  if (same(first, second))
    return a.exact && b.exact && first.length === 0 && Boolean(a.category) !== Boolean(b.category)
      ? 'unsure'
      : 'sure';
  if (!nested(first, second) || first.length === 0 || second.length === 0) return undefined;

  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  const extra = without(longer, [
    ...shorter,
    ...PERIODS,
    ...(shorter.length > 1 ? [...(a.spare ?? []), ...(b.spare ?? [])] : []),
  ]);
  if (a.personal && b.personal) return changed && shorter === second ? 'sure' : undefined;
  if (extra.some((term) => CONTRASTING.includes(term)) && !(changed && shorter === second)) return undefined;
  if (extra.length === 0) return 'sure';
  const sameHead = a.head !== undefined && a.head === b.head;
  const sameCategory = a.category !== undefined && a.category === b.category;
  if (a.type === 'name' && !sameHead && !sameCategory) return undefined;
  if ((a.exact || b.exact) && !sameCategory) return undefined;
  if (changed) return 'sure';
  return shorter === second && a.takes === 'one' ? (sameHead ? 'sure' : 'unsure') : undefined;
}

function differ(a: Slot, b: Slot, changed: boolean): boolean {
  if (
    a.attribute === 'lives_in' &&
    !changed &&
    REGIONS.has(a.text.toLowerCase()) !== REGIONS.has(b.text.toLowerCase())
  )
    return false;
  // In "shelf 1 has code 11", the first number says which.
  if (
    a.type === 'number' &&
    !changed &&
    a.value.length > 1 &&
    b.value.length > 1 &&
    a.value[0] !== b.value[0] &&
    a.value[1] !== b.value[1]
  )
    return false;
  if (a.type === 'date') return !a.value.some((x) => b.value.some((y) => x.includes(y) || y.includes(x)));
  const isRank = a.attribute === 'occupation' && changed;
  return isRank || (a.type !== 'name' && a.type !== 'kind')
    ? !same(a.value, b.value)
    : !nested(a.value, b.value);
}

function compareSlots(
  a: Frame,
  b: Frame,
  holder: 'same' | 'mentioned',
  { changed, corrects }: Telling,
): Comparison | undefined {
  const holders = [...a.names, ...a.roles, ...b.names, ...b.roles];
  const pairs = a.slots.flatMap((first) =>
    b.slots.flatMap((second) => {
      const isOthers =
        holder === 'mentioned' &&
        (first.personal || second.personal) &&
        [a, b].some(
          ({ clause, names, roles }) => isSpeaker(clause.subject) || names.length + roles.length === 0,
        );
      // "Handicap's down to 19" left out what "my golf handicap is 16" spells out.
      const match = isOthers
        ? undefined
        : topicMatch(first, second, holders, changed || (a.transition !== undefined && !a.owner));
      const isGuess =
        holder === 'mentioned' &&
        !changed &&
        !within(
          holders,
          a.terms.filter((term) => b.terms.includes(term)),
        );
      return match
        ? [{ first, second, sure: match === 'sure' && !isGuess, differs: differ(first, second, changed) }]
        : [];
    }),
  );
  const differing = pairs.filter(({ differs }) => differs);
  // Monday's class at six and Friday's at seven are two classes.
  const otherOccasion =
    !changed &&
    differing.some(
      ({ first }) =>
        first.type === 'weekday' ||
        (first.type === 'clock' && differing.some((pair) => !TIMES.includes(pair.first.type))),
    ) &&
    new Set(differing.map(({ first }) => first.type)).size > 1;
  const conflicts = differing.filter(({ first, second }) => {
    const takes = [first.takes, second.takes];
    return corrects || (!otherOccasion && !takes.includes('many') && (changed || !takes.includes('several')));
  });
  if (conflicts.length > 0 && !b.additional && !(a.additional && !corrects)) {
    const settled =
      conflicts.some(({ sure, second }) => sure && !second.doubtful) && !(b.hedged && !a.hedged && !changed);
    return settled
      ? { verdict: 'supersedes', why: 'They give one attribute different values.' }
      : { verdict: 'contradicts', why: 'They may give one attribute different values.' };
  }
  const agreed = pairs.filter(({ sure, first, second }) => sure && same(first.value, second.value));
  const explained = [
    ...holders,
    ...PERIODS,
    ...agreed.flatMap(({ first, second }) => [...first.topic, ...second.topic, ...first.value]),
  ];
  const adds = (frame: Frame, other: Frame): boolean =>
    without(frame.terms, [...other.terms, ...explained]).length > (frame.slots[0]?.personal ? 1 : 0) ||
    frame.slots.some(({ value }) => !within(value, other.terms));
  if (agreed.length > 0 && differing.length === 0 && a.time === b.time && !(adds(a, b) && adds(b, a)))
    return { verdict: 'duplicate', why: 'They give one attribute the same value.' };
  return undefined;
}

/** "Is a piano tuner" says no more than "works as a piano tuner". */
function namesOnlyValue(brief: Frame, full: Frame): boolean {
  const isBrief =
    brief.time === 'state' &&
    full.time === 'state' &&
    verbOf(brief.clause) === 'be' &&
    isSpeaker(brief.clause.subject) &&
    !brief.attitude;
  return (
    isBrief &&
    isSpeaker(full.clause.subject) &&
    full.slots.some(
      ({ attribute, value }) => /^(?:occupation|works_at)$/.test(attribute ?? '') && same(value, brief.terms),
    )
  );
}

/** "Ana manages Bo" and "Bo manages Ana" have the same terms. */
function swapsRoles(a: Frame, b: Frame): boolean {
  return (
    a.names.length + a.roles.length > 0 &&
    b.names.length + b.roles.length > 0 &&
    !nested([...a.names, ...a.roles], [...b.names, ...b.roles])
  );
}

/** Decides from structure alone how a later claim bears on an earlier one. */
export function compareFrames(a: Frame, b: Frame, telling: Telling): Comparison | undefined {
  const holder = holderOf(a, b);
  if (
    a.undecided &&
    !b.undecided &&
    !b.negated &&
    !b.hedged &&
    !(a.owner && b.owner && a.owner !== b.owner)
  ) {
    const shared = b.terms.filter((term) => a.terms.includes(term));
    const picksOption = within(b.terms, a.terms) || b.slots.some(({ value }) => within(value, a.terms));
    if (picksOption && (shared.length > 1 || telling.changed))
      return { verdict: 'supersedes', why: 'The later one settles the question.' };
  }
  if (!holder) return { verdict: 'consistent', why: 'They are about different people or things.' };
  if (a.undecided !== b.undecided) return { verdict: 'consistent', why: 'An open question changes nothing.' };

  if (a.negated !== b.negated) {
    const [denial, claim] = a.negated ? [a, b] : [b, a];
    const isOthers = holder === 'mentioned' && isSpeaker(denial.clause.subject) && !denial.ended;
    if (isOthers || !denies(denial, claim))
      return { verdict: 'consistent', why: 'The negation is about something else.' };
    // Giving up tennis takes back only half of "plays tennis and golf".
    const isPartial =
      claim === a &&
      !within(a.terms, b.terms) &&
      a.clause.rest.some(
        (token, index, rest) =>
          token.word === 'and' &&
          isNominal(rest[index + 1]) &&
          !within(termsOf(rest.slice(index - 1, index + 2)), b.terms),
      );
    return {
      verdict: b.hedged || isPartial ? 'contradicts' : 'supersedes',
      why: 'One denies what the other affirms.',
    };
  }
  if (a.deniesInside !== b.deniesInside && nested(a.terms, b.terms)) {
    return same(a.terms, b.terms)
      ? { verdict: 'supersedes', why: 'One denies what the other affirms.' }
      : { verdict: 'consistent', why: 'The negation is about something else.' };
  }
  if (
    same(a.terms, b.terms) &&
    a.terms.length > 0 &&
    a.time === b.time &&
    a.hedged === b.hedged &&
    holder === 'same' &&
    !swapsRoles(a, b) &&
    !b.additional
  )
    return { verdict: 'duplicate', why: 'They say the same.' };
  if (a.negated) return { verdict: 'consistent', why: 'Both are denials.' };
  if (holder === 'same' && (namesOnlyValue(a, b) || namesOnlyValue(b, a)))
    return { verdict: 'duplicate', why: 'They give one attribute the same value.' };
  if (b.time !== 'event' && replaces(b, a))
    return { verdict: 'supersedes', why: 'The later one names the value that it replaces.' };
  if (a.time !== b.time && !(a.time === 'plan' && b.time === 'state'))
    return { verdict: 'consistent', why: 'They speak of different times.' };
  return compareSlots(a, b, holder, telling);
}
