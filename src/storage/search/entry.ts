import { runSteps, type Steps } from '../../memory/steps.js';
import { runInSlices } from '../share-event-loop.js';
import type { EpisodeRow } from '../tables.js';
import { isSpaced, pairTerms, wordsOf } from './words.js';

/** What ranking knows about an episode or a memory without reading it. */
export interface IndexEntry {
  id: string;
  scope: string;
  /** Empty for memories, and for messages that belong to no conversation. */
  conversation: string;
  /** The speaker's name, or empty. */
  speaker: string;
  position: number;
  saidAt: number | null;
  recordedAt: number;
  /** Its number of words, without function words. */
  length: number;
  /** A sum of `Trait` bits. */
  traits: number;
}

export const Trait = {
  byPerson: 1,
  byAssistant: 2,
  instructs: 4,
  firstPerson: 8,
  namesTime: 16,
  namesNumber: 32,
  endsAsking: 64,
} as const;

const WORDING: [trait: number, pattern: RegExp][] = [
  [
    Trait.instructs,
    /(?:^|[.!?]\s)\s{0,4}(?:please )?(?:always|never|from now on|going forward|don['’]t ever|make sure)\b|\bI(?:['’]d| \w+)? (?:prefer|rather)\b/i,
  ],
  [Trait.endsAsking, /[?？؟][^.!。]{0,200}$/],
  [Trait.firstPerson, /\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b/],
  [
    Trait.namesTime,
    /\b(?:yesterday|today|tonight|tomorrow|ago|recently|(?:last|next|this|past) (?:night|morning|week|weekend|month|year|spring|summer|autumn|fall|winter|mon|tues?|wed|thur?s?|fri|sat|sun)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may \d+|june|july|august|september|october|november|december|(?:19|20)\d\d|the other day|(?:days|weeks|months|years))\b/i,
  ],
  [Trait.namesNumber, /\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|dozen|hundred)\b/i],
];

/** An entry with the counts of its terms, ready to be indexed. */
export interface Analysed {
  entry: IndexEntry;
  terms: Map<string, number>;
}

/** A message may have a million characters, so this shares the event loop as it goes. */
export async function analyseEpisodes(episodes: EpisodeRow[]): Promise<Analysed[]> {
  const analysed: Analysed[] = [];
  for (const episode of episodes) analysed.push(await runInSlices(episodeSteps(episode)));
  return analysed;
}

function episodeSteps(episode: EpisodeRow): Steps<Analysed> {
  const { id, scope, conversation, speaker, position, saidAt, recordedAt, origin, text } = episode;
  const author = {
    human: Trait.byPerson,
    import: Trait.byPerson,
    model: Trait.byAssistant,
    tool: 0,
    instruction: 0,
  };
  return analyse(
    { id, scope, conversation, speaker: speaker ?? '', position, saidAt, recordedAt, traits: author[origin] },
    text,
  );
}

/** A memory's times and speaker are its evidence's, which can change without it, so they are not copied. */
export function analyseMemory({ id, scope, claim }: { id: string; scope: string; claim: string }): Analysed {
  const known = {
    id,
    scope,
    conversation: '',
    speaker: '',
    position: 0,
    saidAt: null,
    recordedAt: 0,
    traits: 0,
  };
  return runSteps(analyse(known, claim));
}

/** A slice runs on to a space or a line's end, so that it cuts no word. */
const TEXT_SLICE = /.{1,8000}[^ \n]*/gs;

function* analyse(known: Omit<IndexEntry, 'length'>, text: string): Steps<Analysed> {
  const terms = new Map<string, number>();
  const count = (term: string): unknown => terms.set(term, (terms.get(term) ?? 0) + 1);
  let length = 0;
  let lastPaired: string[] = [];
  for (const [slice] of text.matchAll(TEXT_SLICE)) {
    const topical: string[] = [];
    for (const { term, stop } of wordsOf(slice)) {
      count(term);
      if (!stop) topical.push(term);
    }
    length += topical.length;
    // A pair may span two slices.
    const paired = [...lastPaired, ...topical.filter(isSpaced)];
    pairTerms(paired).forEach(count);
    lastPaired = paired.slice(-1);
    yield;
  }
  const traits = WORDING.reduce(
    (sum, [trait, pattern]) => (pattern.test(text) ? sum | trait : sum),
    known.traits,
  );
  return { entry: { ...known, length, traits }, terms };
}
