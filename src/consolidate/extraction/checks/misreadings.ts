import { NO } from '../../../english/grammar.js';
import { PETS, RELATIONS } from '../../../english/vocabulary.js';
import { type Draft, nameKey } from '../../../memory/records/statement.js';
import { contentStems, wordsOf } from '../../../memory/text/spans.js';
import { isFirstHand, speakerOf } from '../input.js';
import { type Evidence, type Quote, sentencesAround } from './evidence.js';
import {
  ASSENT,
  DISSENT,
  denies,
  ENGLISH,
  FIRST_PERSON,
  mentions,
  NEGATIVE,
  OTHER_PERSON,
  PLEASANTRY,
  QUESTION,
  SELF_QUESTION,
  SUPPOSITION,
  TENTATIVE,
  withoutName,
} from './wording.js';

interface Grounds {
  quote: Quote;
  /** What the local engine makes of the same words. */
  readings: Draft[];
  /** Everyone who speaks in the batch. */
  speakers: string[];
  /** The claim would take another memory's place. */
  replaces: boolean;
}

/** Gives a reason if English wording shows that the model misread it. These checks don't need the comparer. */
export function misreadingOf(draft: Draft, given: Grounds): string | undefined {
  const text = sentencesAround(given.quote);
  const grounds = { ...given, quote: { ...given.quote, text } };
  if (
    draft.kind !== 'open_question' &&
    (SELF_QUESTION.test(text) || (grounds.replaces && isOneQuestion(text)))
  ) {
    return 'Its evidence is a question.';
  }
  if (isOnlySupposed(draft, text)) return 'Its evidence is a supposition.';
  if (grounds.replaces && dropsHedge(draft, text)) return 'Its evidence is only a possibility or a plan.';
  if (isSmallTalk(grounds)) return 'Its evidence is small talk.';
  if (dropsNegation(draft, grounds)) return 'Its evidence has a negation that the claim lacks.';
  if (isMisattributed(draft, grounds)) return 'Its evidence seems to be about someone else.';
  return undefined;
}

/** Whether the claim comes from an assistant's proposal, and the person's reply refuses, questions or postpones it. */
export function isDeclined(claim: string, { stated: [reply], context }: Evidence): boolean {
  const isBorrowed = context.some((quote) => !isFirstHand(quote.passage) && quote.support > reply.support);
  const { text } = reply.passage;
  const [opening = ''] = text.split(/[.!]\s/);
  return isBorrowed && !NEGATIVE.test(claim) && !ASSENT.test(opening) && DISSENT.test(opening);
}

function isOneQuestion(text: string): boolean {
  return QUESTION.test(text) && !/[.!,;:—]\s/.test(text);
}

/** Whether the claim states as a fact what the text says only inside an "if" or a wish. */
function isOnlySupposed({ claim, entity, kind }: Draft, text: string): boolean {
  if (
    kind === 'rule' ||
    /\b(?:if|when(?:ever)?|would|might|wish\w*|hopes?|wants?|consider\w*)\b/i.test(claim)
  )
    return false;
  const wanted = contentStems(withoutName(claim, entity));
  const shared = (words: string): number =>
    [...contentStems(words)].filter((stem) => wanted.has(stem)).length;
  return shared(text) > 0 && shared(text.replace(SUPPOSITION, ' ')) === 0;
}

/** Whether the claim states as a fact a value that the text gives only as a plan or a possibility. */
function dropsHedge({ claim, value }: Draft, text: string): boolean {
  if (value === undefined || claim.match(TENTATIVE)) return false;
  return mentions(text, value) && !mentions(text.replace(TENTATIVE, ' '), value);
}

/** Whether the claim's words come from a greeting. An "ok" that accepts a proposal has none of them, so it passes. */
function isSmallTalk({ quote, readings }: Grounds): boolean {
  return quote.support > 0 && readings.length === 0 && PLEASANTRY.test(quote.passage.text);
}

function dropsNegation(draft: Draft, { quote, readings }: Grounds): boolean {
  if (NEGATIVE.test(draft.claim)) return false;
  const isBareAnswer = quote.support === 0;
  if (isBareAnswer && NO.has(/\p{L}+/u.exec(quote.text.toLowerCase())?.[0] ?? '')) return true;
  if (!ENGLISH.test(quote.text)) return false;
  const same = readings.filter((reading) => statesSameValue(reading, draft));
  return denies(quote.text, draft.claim) || (same.length > 0 && same.every(({ negated }) => negated));
}

function isMisattributed(draft: Draft, { quote, readings, speakers }: Grounds): boolean {
  const { entity } = draft;
  if (entity === undefined || !isFirstHand(quote.passage)) return false;
  const isEntity = (name: string | undefined): boolean =>
    name !== undefined && nameKey(name) === nameKey(entity);

  if (isEntity(speakerOf(quote.passage))) {
    if (quote.support > 0 && dropsRelative(draft.claim, quote.text)) return true;
    const same = readings.filter(
      (reading) => reading.entity !== undefined && statesSameValue(reading, draft),
    );
    return same.length > 0 && !same.some((reading) => isEntity(reading.entity));
  }
  // The speaker talks about themselves, and the claim is about another speaker.
  const { text } = quote;
  return (
    speakers.some(isEntity) && FIRST_PERSON.test(text) && !OTHER_PERSON.test(text) && !mentions(text, entity)
  );
}

/** Whether the text is only about someone such as "my sister" or "my dog", whom the claim leaves out. */
function dropsRelative(claim: string, text: string): boolean {
  const [, relative = ''] =
    /^(?:My|my|Our|our) (\p{Ll}+) (?!(?:is (?:called |named )?)?\p{Lu})/u.exec(text) ?? [];
  const isOther = RELATIONS.has(relative) || PETS.has(relative);
  return isOther && !/ (?:i|me|my|we|us|our)\b/i.test(text) && !mentions(claim, relative);
}

export function statesSameValue({ predicate, value }: Draft, draft: Draft): boolean {
  return (
    predicate !== undefined &&
    predicate === draft.predicate &&
    value !== undefined &&
    mentions(draft.claim, value)
  );
}

// The rest of this file tests whether an English claim keeps to its source's words. If it does, it needs no comparer.

/** Words that a claim can't leave out without saying something else. */
const QUALIFIER =
  /n['’]t\b|\b(?:not?|never|used to|nearly|almost|hardly|former|ex|if|unless|might|maybe|would|could|should|wants?|wish|hope|think|thought|consider|tr(?:y|ies|ied)|suppose|pretend|imagine|sa(?:ys?|id)|was|were)(?:s|d|ed|ing)?\b/gi;

/** Words that differ between what a speaker says and a claim in the third person, and are ignored in comparing the two. */
const FRAMING =
  /\b(?:his|her|our|we|me|(?:does|do|did)(?:n['’]t)?|not|had|been|this|who|which|am|named|called|over|(?:decided|chose|agreed)(?: to (?:use|go))?)\b|['’](?:m|ve|re|ll|d)\b/gi;

const CLAUSE_END = /[;.!?](?:\s|$)|\n|,? (?:but|so|because|though) |, and /;
const ABOUT_ANOTHER = /\b(?:(?:my|our|his|her|their|your) \w+|he|she|they|you)\b/i;

/** Whether a claim is another with some detail left out: the same words, in the same order, under the same qualifiers. */
export function isPartOf(claim: string, whole: string): boolean {
  const [wanted, said] = [stemsOf(claim), stemsOf(whole)];
  const isSameOwner = /['’]s /.test(claim) === /['’]s /.test(whole);
  return (
    wanted.length > 0 &&
    isSameOwner &&
    qualifiersOf(claim) === qualifiersOf(whole) &&
    said.filter((stem) => wanted.includes(stem)).join() === wanted.join()
  );
}

/**
 * Whether a source has `words`, which are part of a claim, in the same order, with the same qualifiers and about the
 * speaker.
 */
export function followsWording(claim: string, words: string, source: string): boolean {
  const wanted = stemsOf(words);
  const isWanted = (stem: string): boolean => wanted.includes(stem);
  const clauses = source.split(CLAUSE_END).filter((clause) => stemsOf(clause).some(isWanted));
  const [first = ''] = clauses;
  const lead = first.slice(0, wordsOf(first).find(({ stem }) => isWanted(stem))?.start);
  return (
    wanted.length > 0 &&
    stemsOf(source).filter(isWanted).join() === wanted.join() &&
    (qualifiersOf(claim) === '') === (qualifiersOf(clauses.join(' ')) === '') &&
    NEGATIVE.test(claim) === NEGATIVE.test(clauses.join(' ')) &&
    !ABOUT_ANOTHER.test(lead) &&
    (/\b(?:i|we)\b/i.test(lead) || stemsOf(lead).length === 0)
  );
}

function stemsOf(text: string): string[] {
  return [...contentStems(text.replace(FRAMING, ' '))];
}

function qualifiersOf(text: string): string {
  return text.toLowerCase().match(QUALIFIER)?.join() ?? '';
}
