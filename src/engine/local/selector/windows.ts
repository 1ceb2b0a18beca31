import { isForeign } from '../../../english/language.js';
import { proseOf, sentenceStretches } from '../../../english/prose.js';
import { type Word, wordsIn } from '../../../english/words.js';

/**
 * Whom a turn is addressed to; or `agent` for a coding agent's own report, and `proposal` for an assistant's turn that
 * is read for what the reply to it accepts.
 */
export type Setting = 'friend' | 'assistant' | 'agent' | 'proposal';

export interface Utterance {
  setting: Setting;
  /** The turn before, or nothing. */
  before: string;
  text: string;
}

/**
 * What the selector reads in one run. Offsets are in the turn. Those of the turn before are negative, as if it
 * stood on the line above.
 */
export interface Window {
  /** The setting, then the words that lead up to this window. */
  lead: Word[];
  words: Word[];
}

export type Skipped = 'foreign' | 'long';

/** A longer message is a pasted document, of which only the start is read. */
export const MAX_SENTENCES = 1_000;
/** A longer run without a full stop is data. */
const MAX_SENTENCE_WORDS = 200;
/** Sentences are read together up to this length, since a run costs more than linear time. */
const WINDOW_WORDS = 120;
/** An agent's proposal is longer than a friend's question. */
const LEAD_WORDS = { friend: 20, assistant: 56, agent: 20 };

/** Reading the turn before doubles the cost, so it is read only for a turn that is short or may point back. */
const SHORT_REPLY_WORDS = 16;
const POINTS_BACK =
  /\b(?:its?|that|this|those|these|there|the[ym]|their|he|him|his|she|her|ones?|yes|yeah|yep|no|nope|nah|ok|okay|sure)\b/i;

/** A longer message is a new request, and says what it decides in its own words. */
const MAX_REPLY_WORDS = 40;
/** A proposal closes its turn. */
const PROPOSAL_WORDS = 130;
/** Enough characters for that many words. */
const PROPOSAL_TAIL = 12 * PROPOSAL_WORDS;

/** The English sentences that a speaker says in their own voice, in runs that the selector can read. */
export function windowsOf({ setting, before, text }: Utterance): {
  windows: Window[];
  skipped: Set<Skipped>;
} {
  const skipped = new Set<Skipped>();
  if (setting === 'proposal') return { windows: proposalWindows(text, before), skipped };
  const runs: Word[][] = [];
  let count = 0;
  for (const sentence of sentencesOf(text)) {
    if (++count > MAX_SENTENCES) {
      skipped.add('long');
      break;
    }
    const words = wordsIn(text, sentence);
    const run = runs.at(-1);
    if (isForeign(text.slice(sentence.start, words[MAX_SENTENCE_WORDS]?.start ?? sentence.end)))
      skipped.add('foreign');
    else if (run && run.length + words.length <= WINDOW_WORDS) run.push(...words);
    else if (words.length <= MAX_SENTENCE_WORDS) runs.push(words);
  }

  const windows = runs.map((words, index): Window => {
    const earlier = runs[index - 1] ?? (leansBack(words) ? wordsBefore(before) : []);
    return windowOf(setting, earlier.slice(-LEAD_WORDS[setting]), words);
  });
  return { windows, skipped };
}

/** The end of an assistant's turn, led by the reply to it. proposals.ts says why. */
function proposalWindows(text: string, reply: string): Window[] {
  const lead = wordsIn(reply.slice(0, PROPOSAL_TAIL));
  const words = wordsIn(text, { start: Math.max(0, text.length - PROPOSAL_TAIL), end: text.length });
  if (lead.length > MAX_REPLY_WORDS || words.length === 0) return [];
  return [windowOf('proposal', onLineAbove(lead, reply), words.slice(-PROPOSAL_WORDS))];
}

function windowOf(setting: Setting, lead: Word[], words: Word[]): Window {
  return { lead: [{ start: 0, end: 0, text: ` ${setting}` }, ...lead], words };
}

function* sentencesOf(text: string): Generator<{ start: number; end: number }> {
  for (const passage of proseOf(text)) {
    const unwrapped = text.slice(passage.start, passage.end).replace(/[\r\n]/g, ' ');
    for (const { start, end } of sentenceStretches(unwrapped))
      yield { start: passage.start + start, end: passage.start + end };
  }
}

function leansBack(words: Word[]): boolean {
  const opening = words.slice(0, 2 * SHORT_REPLY_WORDS).map(({ text }) => text);
  return words.length <= SHORT_REPLY_WORDS || POINTS_BACK.test(opening.join(''));
}

function wordsBefore(before: string): Word[] {
  const tail = { start: Math.max(0, before.length - 20 * LEAD_WORDS.assistant), end: before.length };
  return onLineAbove(wordsIn(before, tail), before);
}

function onLineAbove(words: Word[], line: string): Word[] {
  const shift = line.length + 1;
  return words.map(({ start, end, text }) => ({ start: start - shift, end: end - shift, text }));
}
