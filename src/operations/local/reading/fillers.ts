import { is, says, type Token, trimPunctuation, wording } from '../english/token.js';
import { ASIDE, FILLERS, INTRODUCTIONS } from '../vocabulary/discourse.js';
import { HEDGING_VERBS } from '../vocabulary/verbs.js';

const FILLER = new Set(FILLERS);
const INTRODUCTION = new Set(INTRODUCTIONS);
const LONGEST_PHRASE = 6;

/** Fillers that are also ordinary last words: "I sleep well". */
const NEVER_TRAILING = 'well so then wait no yes ok okay hello seriously personally';

function phraseAt(tokens: Token[], phrases: ReadonlySet<string>, side: 'start' | 'end'): number {
  for (let length = Math.min(LONGEST_PHRASE, tokens.length); length > 0; length--) {
    const run = side === 'start' ? tokens.slice(0, length) : tokens.slice(-length);
    if (phrases.has(run.map(({ word }) => word).join(' '))) return length;
  }
  return 0;
}

function startsClause(tokens: Token[]): boolean {
  const opens =
    says(tokens[0], 'i we my our the you he she it they his her their always never there every all') ||
    is(tokens[0], 'NAME', 'CODE');
  return opens && tokens.some((token) => is(token, 'VERB', 'AUX'));
}

export interface Trimmed {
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
    const hedges = says(tokens[0], 'i') && HEDGING_VERBS.has(tokens[1]?.word ?? '') ? 2 : 0;
    let length = hedges || phraseAt(tokens, INTRODUCTION, 'start');
    const marked = length > 0 && says(tokens[length], 'that') && !is(tokens[length + 1], 'AUX', 'VERB');
    if (marked) length++;
    const rest = tokens.slice(length);
    const introduces =
      marked ||
      rest.length === 0 ||
      startsClause(rest) ||
      says(tokens[0], 'actually') ||
      ((hedges > 0 || length > 2) && rest.length > 2 && !is(rest[0], 'PREP', 'WH'));
    if (length > 0 && introduces) hedged ||= hedges > 0;
    else length = wording(tokens.slice(0, 3)) === 'after all the' ? 0 : phraseAt(tokens, FILLER, 'start');
    if (length === 0 && ASIDE.test(wording(tokens))) length = tokens.length;
    if (length === 0) break;
    opening.push(...tokens.slice(0, length).map(({ word }) => word));
    tokens = trimPunctuation(tokens.slice(length));
  }
  for (;;) {
    const length = phraseAt(tokens, FILLER, 'end');
    if (length === 0 || (length === 1 && says(tokens.at(-1), NEVER_TRAILING)))
      return { tokens, opening, hedged };
    tokens = trimPunctuation(tokens.slice(0, -length));
  }
}
