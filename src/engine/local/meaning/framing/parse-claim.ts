import { MAX_SENTENCE_TOKENS, sentences } from '../../../../english/sentences.js';
import { tag } from '../../../../english/tag.js';
import { is, OWNER, says, supplied, type Token, trimPunctuation, until } from '../../../../english/token.js';
import { tokenize } from '../../../../english/tokenize.js';
import { THE_USER } from '../../../../english/vocabulary/grammar.js';
import { nameKey } from '../../../../memory/records/statement.js';
import { UNNAMED_USER } from '../../../../memory/vocabulary.js';

interface ParsedClaim {
  tokens: Token[];
  /** The main clause, without the reason or afterthought that follows it. */
  core: Token[];
  /** The sentences after the first. */
  sequel: Token[];
  owner?: string;
}

/** Lets the dates in a claim that name no year be compared. */
const LEAP_DAY = '2000-02-29';

export function parseClaim(claim: string, speakers: string[]): ParsedClaim {
  const { tokens, owner } = markOwner(tokenize(claim, { said: LEAP_DAY }), speakers);
  const tagged = sentences(tokens).map((sentence) => tag(sentence.slice(0, MAX_SENTENCE_TOKENS)));
  return { tokens: tagged.flat(), core: coreOf(tagged[0] ?? []), sequel: tagged.slice(1).flat(), owner };
}

/** Replaces the first speaker to be named, wherever they are, and "my", with one token. */
function markOwner(tokens: Token[], speakers: string[]): { tokens: Token[]; owner?: string } {
  const spellings = [...speakers, THE_USER, UNNAMED_USER].map((name) => ({
    name,
    key: name === THE_USER ? UNNAMED_USER : nameKey(name),
    parts: tokenize(name).map(({ word }) => word),
  }));
  const marked: Token[] = [];
  let owner: string | undefined;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    const found = spellings.find(({ name, parts }) => {
      const matches = parts.length > 0 && parts.every((word, at) => tokens[index + at]?.word === word);
      return matches && (name !== UNNAMED_USER || index === 0);
    });
    if (found && (owner ?? found.key) === found.key) {
      owner = found.key;
      marked.push({ ...token, text: found.name, word: OWNER, tag: 'NAME' });
      index += found.parts.length - 1;
    } else if (says(token, 'my our'))
      marked.push({ ...token, word: OWNER, tag: 'NAME' }, supplied("'s", 'NOUN'));
    else marked.push(token);
  }
  return { tokens: marked, owner };
}

function coreOf(sentence: Token[]): Token[] {
  const verb = until(sentence, (token) => is(token, 'VERB', 'AUX'));
  const end = until(sentence, (token, index) => startsAfterthought(token, sentence[index + 1]), verb);
  return trimPunctuation(sentence.slice(0, end));
}

function startsAfterthought(token: Token, next: Token | undefined): boolean {
  if (says(token, 'since')) return is(next, 'DET', 'POSS', 'PRON');
  if (says(token, ',')) return says(next, 'for to having');
  if (says(token, 'so and')) return is(next, 'AUX', 'PRON');
  return says(token, 'because which but ; (');
}
