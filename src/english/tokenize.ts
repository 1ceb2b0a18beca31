import { type DateMention, findDates } from './dates/find-dates.js';
import type { Lean } from './dates/rules.js';
import { isKnown } from './lexicon.js';
import type { Tag, Token } from './token.js';
import { ABBREVIATIONS, SPELLINGS } from './vocabulary/grammar.js';

/** In order of precedence: a literal, a quotation, a word or number, a punctuation mark, and an arithmetic sign. */
const PIECE = new RegExp(
  [
    /(?<code>`[^`\n]{1,300}`|\[redacted\]|[\w.]{0,60}<\/?[A-Za-z][^<>\n]{0,80}>+|https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/,
    /(?<quote>["“][^"“”]{1,800}["”]|(?<![\p{L}\d])['‘](?=\p{L})(?:[^'‘’\n]|['’](?=\p{L})){1,300}['’](?![\p{L}\d]))/u,
    /(?<chunk>(?:[$£€¥#@~+]|--?(?=[a-z])|(?<=^|[\s(])-(?=\d)|\.{0,2}\/|\*?\.(?=[a-z])){0,8}[\p{L}\d_](?:[\p{L}\p{M}\d_%+#/\\]|(?!(?<=\p{L})[:.]?\*\*)[-.:@=&*'’~]{1,2}(?<!\.\.|--)(?=[\p{L}\d_/*.])(?!\.\.|\.(?:\s|$))|,(?=\d{3}\b)|`(?=(?:[mstd]|re|ve|ll)\b))*(?:(?<=s)['’](?= \p{L}))?)/u,
    /(?<mark>\.{2,}|[!?]+|[-–—]+>?|[.,;:()…&=%$£€])/,
    /(?<sign>(?:[<>]=?|[≤≥±×]|(?<= )[+/|^])(?= ?[\d$£€.]| \w)|(?<=\d )\*(?= \d))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

const CLITICS: Record<string, string> = { m: 'am', re: 'are', ve: 'have', ll: 'will', d: 'would', s: "'s" };

const OPENS_PERIOD = /^(?:in|for|over|during|from|of|these|my|our|\W+)$/;

/** Any day serves to find where the time phrases are when the real one is unknown. */
const SOME_DAY = '2000-06-15';

/** The words that a chunk stands for: "I'm" is "I" and "am". */
function spellOut(chunk: string): string[] {
  const plain = chunk.replace(/[’`]/g, "'");
  const dropsG = /^[a-z]{2,}in$/.test(plain) && !isKnown(plain) && isKnown(`${plain}g`);
  if (dropsG) return [`${plain}g`];
  const isAcronym = /^[A-Z]{1,3}$/.test(plain) && plain !== 'IM';
  const spelled = isAcronym ? undefined : SPELLINGS.get(plain.toLowerCase());
  if (spelled) return spelled.split(' ');
  const [, negated] = /^(\p{L}+)n't$/iu.exec(plain) ?? [];
  if (negated) return [negated, 'not'];
  const [, host, clitic] = /^(.+)'(m|re|ve|ll|d|s|)$/i.exec(plain) ?? [];
  return host ? [host, CLITICS[clitic?.toLowerCase() || 's'] ?? ''] : [chunk];
}

/** Splits text into tokens. Literals and time phrases are one token each; words are left to `tag`. */
export function tokenize(text: string, { said }: { said?: string } = {}): Token[] {
  const datesByStart = (lean: Lean): Map<number, DateMention> =>
    new Map(findDates(text, said ?? SOME_DAY, lean).map((date) => [date.start, date]));
  const [behind, ahead] = [datesByStart('past'), datesByStart('future')];
  const pieces = new RegExp(PIECE);
  const tokens: Token[] = [];

  for (let match = pieces.exec(text); match; match = pieces.exec(text)) {
    const start = match.index;
    const add = (written: string, tag: Tag, dates?: Token['dates']): void => {
      tokens.push({ text: written, word: written.toLowerCase(), tag, dates, start, end: pieces.lastIndex });
    };
    const chunk = match.groups?.chunk;
    const date = ahead.get(start) ?? behind.get(start);

    if (
      date &&
      date.end >= pieces.lastIndex &&
      !opensWithVerbLast(text.slice(start, date.end), tokens.at(-1))
    ) {
      pieces.lastIndex = date.end;
      const isKnownDate = said !== undefined || !date.relative;
      const dates = isKnownDate ? { past: behind.get(start), future: date } : undefined;
      add(text.slice(start, date.end), 'DATE', dates);
    } else if (chunk === undefined) {
      add(match[0], tagOfPiece(match.groups ?? {}));
    } else if (text[pieces.lastIndex] === '.' && isAbbreviation(chunk, tokens.at(-1))) {
      pieces.lastIndex++;
      add(`${chunk}.`, 'NOUN');
    } else {
      for (const word of spellOut(chunk)) add(word, 'NOUN');
    }
  }
  return tokens;
}

function tagOfPiece({ code, quote, sign }: Record<string, string | undefined>): Tag {
  if (code) return 'CODE';
  if (quote) return 'QUOTE';
  return sign ? 'PREP' : 'PUNCT';
}

/** In "tokens last 30 days", "last" is the verb. */
function opensWithVerbLast(phrase: string, previous: Token | undefined): boolean {
  return /^last \w+ \w+s$/.test(phrase) && previous !== undefined && !OPENS_PERIOD.test(previous.word);
}

function isAbbreviation(chunk: string, previous: Token | undefined): boolean {
  if (chunk === 'ms') return false;
  const isInitial = /^[A-HJ-Z]$/.test(chunk) && /^[A-Z][a-z.]/.test(previous?.text ?? '');
  return isInitial || ABBREVIATIONS.has(chunk.toLowerCase());
}
