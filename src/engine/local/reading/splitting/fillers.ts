import { anyIs, is, isIn, says, type Token, trimPunctuation, wording } from '../../../../english/token.js';
import { ASIDE, FILLERS, INTRODUCTIONS } from '../../../../english/vocabulary/discourse.js';
import { HEDGING_VERBS } from '../../../../english/vocabulary/verbs.js';

const LONGEST_PHRASE = 6;

/** Fillers that are also ordinary last words: "I sleep well". */
const NEVER_TRAILING = 'well so then wait no yes ok okay hello seriously personally';

interface Trimmed {
  tokens: Token[];
  /** The words taken off the front. */
  opening: string[];
  /** The speaker only thinks so. */
  hedged: boolean;
}

/** Takes off what surrounds a clause without belonging to it: "oh and btw", "remember that", "I think", "lol". */
export function trimFillers(piece: Token[]): Trimmed {
  let tokens = trimPunctuation(piece);
  const opening: string[] = [];
  let hedged = false;
  for (;;) {
    const introduction = lengthOfIntroduction(tokens);
    const length = introduction || lengthOfOpeningFiller(tokens);
    if (length === 0) return { tokens: withoutClosingFillers(tokens), opening, hedged };
    hedged ||= introduction > 0 && hedges(tokens);
    opening.push(...tokens.slice(0, length).map(({ word }) => word));
    tokens = trimPunctuation(tokens.slice(length));
  }
}

function hedges([first, second]: Token[]): boolean {
  return says(first, 'i') && isIn(second, HEDGING_VERBS);
}

/** "Remember" introduces a statement in "remember I'm vegan", and is its own verb in "remember the milk". */
function lengthOfIntroduction(tokens: Token[]): number {
  const length = hedges(tokens) ? 2 : lengthOfPhrase(tokens, INTRODUCTIONS, 'start');
  if (length === 0) return 0;
  const rest = tokens.slice(length);
  if (says(rest[0], 'that') && !is(rest[1], 'AUX', 'VERB')) return length + 1;
  const isUnmistakable = (hedges(tokens) || length > 2) && rest.length > 2 && !is(rest[0], 'PREP', 'WH');
  return rest.length === 0 || startsClause(rest) || says(tokens[0], 'actually') || isUnmistakable
    ? length
    : 0;
}

function startsClause(tokens: Token[]): boolean {
  const opens =
    says(tokens[0], 'i we my our the you he she it they his her their always never there every all') ||
    is(tokens[0], 'NAME', 'CODE');
  return opens && anyIs(tokens, 'VERB', 'AUX');
}

function lengthOfOpeningFiller(tokens: Token[]): number {
  const length = lengthOfPhrase(tokens, FILLERS, 'start');
  // In "after all the fuss", the filler's last word belongs to what follows.
  if (says(tokens[length - 1], 'all') && says(tokens[length], 'the')) return 0;
  return length || (ASIDE.test(wording(tokens)) ? tokens.length : 0);
}

function withoutClosingFillers(tokens: Token[]): Token[] {
  const length = lengthOfPhrase(tokens, FILLERS, 'end');
  if (length === 0 || (length === 1 && says(tokens.at(-1), NEVER_TRAILING))) return tokens;
  return withoutClosingFillers(trimPunctuation(tokens.slice(0, -length)));
}

function lengthOfPhrase(tokens: Token[], listed: ReadonlySet<string>, side: 'start' | 'end'): number {
  for (let length = Math.min(LONGEST_PHRASE, tokens.length); length > 0; length--) {
    if (listed.has(wording(side === 'start' ? tokens.slice(0, length) : tokens.slice(-length))))
      return length;
  }
  return 0;
}
