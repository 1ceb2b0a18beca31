import { stem, topicTerms } from '../storage/search/words.js';

/** The index terms of a list of plain words. This runs at every hook's start, so it skips the full tokeniser. */
function termsOf(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/).map(stem));
}

/**
 * Stop words for prompts to a coding agent. Every session uses them, so they don't show that a memory is relevant. They
 * are listed because one project has too few texts to find them by frequency.
 */
const EVERYDAY = termsOf(`
  hi hello hey morning bye thanks thank thx cheers please sorry ok okay yes yeah yep yup nope sure fine good great nice
  um uh er erm huh ugh oops whoa wow yay lol lmao haha omg wtf btw pls plz ty np kk ya yea nah ta brb idk tbh
  cool perfect awesome excellent lgtm right wrong well hmm oh ah wait actually maybe really quite pretty bit little lot
  now today tomorrow yesterday later soon still already always never first second last next previous back ahead away
  one two three four five thing things stuff something anything everything nothing way time part rest else another every many much
  less instead like new old big small long short shorter longer simple simpler quick quickly better best different whole
  let go going gone went get got make made do done try use take put give keep see look show tell say said ask think know
  want need mean seem sound feel find help start stop continue proceed carry finish leave left move turn set come work
  add remove delete change update fix check run rerun write rewrite read open close create edit rename undo redo revert
  retry repeat explain describe summarise summarize summary print list clean tidy sense happen understand
  code file line function method variable name word comment typo example answer question output result
  project repo issue problem error bug step task diff commit push test message`);

/** General programming terms. One of them may match by chance, but several seldom do. */
const GENERAL = termsOf(`
  string number integer int float boolean bool array tuple map dict dictionary object struct class enum interface type
  pointer reference value key field property argument parameter return loop condition statement expression operator
  constant const static null none true false import export module package library script command flag option default
  regex pattern syntax format indent indentation whitespace space blank empty docstring doc docs documentation readme
  helper util logic refactor extract inline split merge join sort order filter count sum total length size index item
  element entry row column table page button text title label header block section paragraph sentence letter character
  log warning exception case call input data folder directory path version branch build compile lint debug app user
  difference between language english python javascript typescript java rust bash shell sql json yaml html css git
  convert translate replace copy paste insert wrap reverse compare capital uppercase lowercase spelling
  top bottom side end above below main current local full single double unused extra clear easy hard high low`);

/** Phrases that ask to resume earlier work. */
const RESUMING =
  /\b(?:continue|resume|carry on|keep going|pick (?:\w+ )?up|(?:left|leave) off|where (?:were|was|are) (?:we|i)|what (?:were|was) (?:we|i)|what'?s (?:next|left)|catch me up|last (?:session|time))\b/i;
const RESUMING_TERMS = termsOf('resume pick catch session');

/** Of a longer prompt, only the end is read: a question usually follows what is pasted. */
const MAX_READ_LENGTH = 20_000;

/** A word of a prompt that says what it is about. */
export interface SpecificWord {
  term: string;
  /** Whether it is written like an identifier (`user_id`, `parseDate`), which seldom matches by chance. */
  isIdentifier: boolean;
  /** Any programming project might use it. */
  isGeneral: boolean;
}

export function specificWords(prompt: string): SpecificWord[] {
  const words = new Map<string, SpecificWord>();
  for (const token of prompt.slice(-MAX_READ_LENGTH).split(/[^\p{L}\p{N}\p{M}'’./_@+#-]+/u)) {
    const isCompound = /\w[_./]\w\w|\p{Ll}{2}\p{Lu}/u.test(token);
    // A compound comes first whole, then by its parts.
    for (const [index, term] of topicTerms(token).entries()) {
      const isVague = EVERYDAY.has(term) || /^(?:[a-z]|\d{1,2}|\p{Extended_Pictographic})$/u.test(term);
      if (!isVague)
        words.set(term, { term, isIdentifier: isCompound && index === 0, isGeneral: GENERAL.has(term) });
    }
  }
  return [...words.values()];
}

export function asksToResume(prompt: string): boolean {
  return (
    RESUMING.test(prompt.replaceAll('’', "'")) &&
    specificWords(prompt).filter(({ term }) => !RESUMING_TERMS.has(term)).length <= 2
  );
}

/** How many of a prompt's words a relevant text must have. More are needed if all the shared words are general. */
const OVERLAP = { particular: { share: 0.15, cap: 3 }, general: { share: 0.6, floor: 2 } };

/** Whether a text shares enough of a prompt's words to be relevant to it. */
export function isRelevant(text: string, words: SpecificWord[]): boolean {
  const terms = new Set(topicTerms(text));
  const shared = words.filter(({ term }) => terms.has(term));
  if (shared.some(({ isIdentifier }) => isIdentifier)) return true;
  const { particular, general } = OVERLAP;
  const particularCount = words.filter(({ isGeneral }) => !isGeneral).length;
  return shared.every(({ isGeneral }) => isGeneral)
    ? shared.length >= Math.max(general.floor, general.share * words.length)
    : shared.length >= Math.min(particular.cap, particular.share * particularCount);
}
