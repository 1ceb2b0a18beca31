import { contentStems, wordsOf } from '../../../../memory/text/spans.js';
import { NEGATIVE } from './wording.js';

// Whether an English claim keeps to its source's words. Such a claim needs less judging than a paraphrase does.

/** Words that a claim can't leave out without saying something else. */
const QUALIFIER =
  /n['’]t\b|\b(?:not?|never|used to|nearly|almost|hardly|former|ex|if|unless|might|maybe|would|could|should|wants?|wish|hope|think|thought|consider|tr(?:y|ies|ied)|suppose|pretend|imagine|sa(?:ys?|id)|was|were)(?:s|d|ed|ing)?\b/gi;

/** What a claim in the third person adds to its speaker's words, or leaves out of them. */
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
 * Whether a source has some words of a claim, in their order, and the claim has lost neither a qualifier of theirs nor
 * whom they are about.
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
