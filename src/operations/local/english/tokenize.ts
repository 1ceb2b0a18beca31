import { findDates } from '../dates/find-dates.js';
import { ABBREVIATIONS, SPELLINGS } from '../vocabulary/grammar.js';
import { isKnown } from './lexicon.js';
import type { Tag, Token } from './token.js';

export interface Source {
  /** The turn that the text is from, and where in that turn it starts. */
  turn?: number;
  offset?: number;
  /** When it was said. */
  said?: string;
}

const PIECE = new RegExp(
  [
    /(?<code>`[^`\n]{1,300}`|[\w.]{0,60}<\/?[A-Za-z][^<>\n]{0,80}>+|https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/,
    /(?<quote>["“][^"“”]{1,800}["”]|(?<![\p{L}\d])['‘](?=\p{L})(?:[^'‘’\n]|['’](?=\p{L})){1,300}['’](?![\p{L}\d]))/u,
    /(?<chunk>(?:[$£€¥#@~+]|--?(?=[a-z])|\.{0,2}\/|\*?\.(?=[a-z]))*[\p{L}\d_](?:[\p{L}\p{M}\d_%+#/\\]|(?!(?<=\p{L})[:.]?\*\*)[-.:@=&*'’~]{1,2}(?<!\.\.|--)(?=[\p{L}\d_/*.])(?!\.\.|\.(?:\s|$))|,(?=\d{3}\b)|`(?=(?:[mstd]|re|ve|ll)\b))*(?:(?<=s)['’](?= \p{L}))?)/u,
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
  if (/^[a-z]{2,}in$/.test(plain) && !isKnown(plain) && isKnown(`${plain}g`)) return [`${plain}g`];
  const spelled =
    /^[A-Z]{1,3}$/.test(plain) && plain !== 'IM' ? undefined : SPELLINGS.get(plain.toLowerCase());
  if (spelled) return spelled.split(' ');
  const [, negated] = /^(\p{L}+)n't$/iu.exec(plain) ?? [];
  if (negated) return [negated, 'not'];
  const [, host, clitic] = /^(.+)'(m|re|ve|ll|d|s|)$/i.exec(plain) ?? [];
  return host ? [host, CLITICS[clitic?.toLowerCase() || 's'] ?? ''] : [chunk];
}

/** Splits text into tokens. Literals and time phrases are one token each; words are left to `tag`. */
export function tokenize(text: string, { turn = 0, offset = 0, said }: Source = {}): Token[] {
  const phrases = new Map(findDates(text, said ?? SOME_DAY).map((date) => [date.start, date]));
  const ahead = new Map(findDates(text, said ?? SOME_DAY, 'future').map((date) => [date.start, date]));
  const pieces = new RegExp(PIECE);
  const tokens: Token[] = [];

  for (let match = pieces.exec(text); match; match = pieces.exec(text)) {
    const start = match.index;
    const add = (written: string, tag: Tag, glued: boolean, dates?: Token['dates']): void => {
      const place = { turn, start: offset + start, end: offset + pieces.lastIndex };
      tokens.push({ text: written, word: written.toLowerCase(), tag, glued, place, dates });
    };
    const glued = tokens.at(-1)?.place?.end === offset + start;
    const { code, quote, chunk, sign } = match.groups ?? {};
    const date = ahead.get(start) ?? phrases.get(start);

    // In "tokens last 30 days", "last" is the verb.
    const lasts =
      match[0] === 'last' &&
      /^last \w+ \w+s$/.test(text.slice(start, date?.end)) &&
      !OPENS_PERIOD.test(tokens.at(-1)?.word ?? 'in');

    if (date && date.end >= pieces.lastIndex && !lasts) {
      pieces.lastIndex = date.end;
      const known = said !== undefined || !date.relative;
      add(
        text.slice(start, date.end),
        'DATE',
        glued,
        known ? { past: phrases.get(start), future: date } : undefined,
      );
    } else if (chunk === undefined) {
      add(match[0], code ? 'CODE' : quote ? 'QUOTE' : sign ? 'PREP' : 'PUNCT', glued);
    } else if (text[pieces.lastIndex] === '.' && isAbbreviation(chunk, tokens.at(-1))) {
      pieces.lastIndex++;
      add(`${chunk}.`, 'NOUN', glued);
    } else {
      for (const [index, word] of spellOut(chunk).entries())
        add(word, 'NOUN', index === 0 ? glued : word === "'s");
    }
  }
  return tokens;
}

function isAbbreviation(chunk: string, previous: Token | undefined): boolean {
  if (chunk === 'ms') return false;
  const isInitial = /^[A-HJ-Z]$/.test(chunk) && /^[A-Z][a-z.]/.test(previous?.text ?? '');
  return isInitial || ABBREVIATIONS.has(chunk.toLowerCase());
}
