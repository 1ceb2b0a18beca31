import { matchesOf } from '../memory/text/matches.js';
import { fold, wordsOf } from '../storage/search/words.js';
import type { IdfByTerm } from './bm25.js';
import type { Hit, RecallResult } from './recall-schemas.js';

/** About 200 tokens, which every supported embedder reads whole. */
const PASSAGE_LENGTH = 800;

/** Scripts without spaces take about a token a character. */
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{8}/u;
const DENSE_PASSAGE_LENGTH = 240;

/** Places to cut, best first: a paragraph, a line, a sentence, a word. */
const BREAKS = [/\n\s*\n/g, /\n/g, /[.!?]["')\]]?\s|[。！？]/g, /\s/g];

export interface Stretch {
  start: number;
  end: number;
}

/** Splits a text into adjoining passages of similar length, so that an embedder reads all of it. */
export function passagesOf(text: string): Stretch[] {
  const longest = DENSE_SCRIPT.test(text) ? DENSE_PASSAGE_LENGTH : PASSAGE_LENGTH;
  const passages: Stretch[] = [];
  let start = 0;
  while (text.length - start > longest) {
    // The last two passages share what is left, so that neither is very short.
    const room = Math.min(longest, Math.ceil((text.length - start) * 0.7));
    const end = start + cut(text.slice(start, start + room));
    passages.push({ start, end });
    start = end;
  }
  return [...passages, { start, end: text.length }];
}

function cut(stretch: string): number {
  for (const pattern of BREAKS) {
    const last = matchesOf(stretch, pattern).at(-1);
    const end = last ? last.index + last[0].length : 0;
    if (end > stretch.length / 2) return end;
  }
  return /[\ud800-\udbff]$/.test(stretch) ? stretch.length - 1 : stretch.length;
}

/** A message up to this long is shown whole. */
const LONGEST_WHOLE = 1_200;

/** Another passage is shown only if its keyword score is this many times that of the closest in meaning. */
const MEANING_ADVANTAGE = 1.5;

/** Where no passage has a keyword, the closest in meaning is shown. */
const TIE_BREAK = 1e-9;

/** Splitting into words is slow, so only this many passages of a long text are split, besides the closest in meaning. */
const MOST_PASSAGES_READ = 16;

/** Once a reply holds this many characters of long messages, a further one is cut down to its excerpt. */
const MOST_CHARACTERS = 500_000;

/** A short message whole, and of a long one the passage that matches. */
export function excerptOf(text: string, idfByTerm: IdfByTerm, closest: Stretch | undefined): string {
  if (text.length <= LONGEST_WHOLE) return text;
  const passages = likelyPassages(text, idfByTerm, closest).map(({ start, end }) => {
    const terms = new Set(wordsOf(text.slice(start, end)).map(({ term }) => term));
    const keywords = [...idfByTerm].reduce((sum, [term, idf]) => (terms.has(term) ? sum + idf : sum), 0);
    return {
      start,
      end,
      score: start === closest?.start ? keywords * MEANING_ADVANTAGE + TIE_BREAK : keywords,
    };
  });
  const { start, end } = passages.reduce((best, passage) => (passage.score > best.score ? passage : best));
  return `${start > 0 ? '… ' : ''}${text.slice(start, end).trim()}${end < text.length ? ' …' : ''}`;
}

/** The passages in which the most terms occur as plain substrings, in the order of the text. */
function likelyPassages(text: string, idfByTerm: IdfByTerm, closest: Stretch | undefined): Stretch[] {
  const passages = passagesOf(text);
  if (passages.length <= MOST_PASSAGES_READ) return passages;
  // The last letter is dropped because stemming may have changed it: "happy" becomes "happi".
  const roots = [...idfByTerm].map(([term, idf]) => ({
    root: term.length > 4 ? term.slice(0, -1) : term,
    idf,
  }));
  const scored = passages.map((passage) => {
    const folded = fold(text.slice(passage.start, passage.end));
    const found = roots.reduce((sum, { root, idf }) => (folded.includes(root) ? sum + idf : sum), 0);
    return { ...passage, found: passage.start === closest?.start ? Number.MAX_VALUE : found };
  });
  return scored
    .sort((a, b) => b.found - a.found)
    .slice(0, MOST_PASSAGES_READ + 1)
    .sort((a, b) => a.start - b.start);
}

/** Bounds the size of a reply, which would otherwise carry every long paste that matched. */
export function withinSize({ hits, notices }: RecallResult): RecallResult {
  let characters = 0;
  let cut = 0;
  const bounded = hits.map((hit): Hit => {
    if (hit.type !== 'episode' || hit.text === hit.episode.text) return hit;
    if (characters < MOST_CHARACTERS) {
      characters += hit.episode.text.length;
      return hit;
    }
    cut++;
    return { ...hit, episode: { ...hit.episode, text: hit.text } };
  });
  const notice = `To keep this reply small, episode.text is only the matching passage in the last ${cut} of its long messages. "messages" lists them whole.`;
  return { hits: bounded, notices: cut > 0 ? [...notices, notice] : notices };
}
