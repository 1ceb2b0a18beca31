import { isEnglish } from '../../../english/language.js';
import { FENCE, proseOf } from '../../../english/prose.js';
import type { Span } from '../../../memory/records/candidate.js';
import {
  contentStems,
  locateQuote,
  locateSpan,
  overlap,
  type Range,
  sentenceRanges,
} from '../../../memory/text/spans.js';
import { headOf, unescapeXml } from '../../../models/language/prompt-text.js';
import {
  allPassages,
  type ExtractionInput,
  isFirstHand,
  isMachineOutput,
  type Passage,
  speakerOf,
} from '../input.js';
import { lookUp, quoted, Rejection } from './rejection.js';
import { LOG_LINE, NEGATIVE, withoutName } from './wording.js';

/** How much of a passage is quoted when no sentence of it can be singled out. */
const WHOLE_QUOTE_TOKENS = 250;

/** "Yes", "the second one, please": a reply this short takes its meaning from the turn before. */
const SHORT_REPLY_WORDS = 8;

/** A claim comes from a tool or a prompt if that has half of its words, and this many times more than the person's message. */
const MACHINE_LEAD = 1.5;

/** The share of a claim's words that makes a sentence a repeat, and of a quote's words that makes it a near match. */
const NEARLY_ALL = 0.8;

/** A span of a passage that code has found, as opposed to the model's copy of it. */
export interface Quote {
  passage: Passage;
  /** Offsets in the episode's text, and not in the passage's. */
  start: number;
  end: number;
  text: string;
  /** The share of the claim's words that it holds. */
  support: number;
}

export interface Evidence {
  /** The words that state the claim, the main ones first. */
  stated: [Quote, ...Quote[]];
  /** Words that are needed to understand those, such as the proposal that was accepted. */
  context: Quote[];
  /** How the main words were found: as the reply's quote, as a near match of it, by the claim's own words, or not at all. */
  found: 'quoted' | 'misquoted' | 'located' | 'nowhere';
}

export interface ClaimedSource {
  evidence_episode_ids: string[];
  quote?: string;
}

/**
 * Finds the words that support a claim, and rejects it if they provably aren't its source. A citation alone isn't
 * enough, or a tool's output could pass for a person's words by being cited beside any message of theirs.
 */
export function findEvidence(input: ExtractionInput, claim: string, citation: ClaimedSource): Evidence {
  const ids = citation.evidence_episode_ids.map((id) => lookUp(input.passages, id, 'evidence_episode_ids'));
  const cited = [...input.passages.values()].filter((passage) => ids.includes(passage));
  const people = cited.filter(isFirstHand);
  const located = cited.flatMap((passage) => findQuote(claim, passage) ?? []);
  const { quotes, found } =
    citation.quote === undefined
      ? { quotes: located, found: 'located' as const }
      : findQuoted(input, claim, citation.quote, cited);

  // The latest message is the main evidence: an item that cites a habit and its end is true only from the end.
  const latest = quotes.findLast(({ passage }) => isFirstHand(passage))?.passage;
  const stated = bestMatch(quotes.filter(({ passage }) => passage === latest));
  // Only in English can code tell an acceptance from a refusal, so only there may a reply outrank the claim's own words.
  const mayBeAccepted = !stated || (found === 'located' && isEnglish(claim));
  const own = (mayBeAccepted && acceptance(input, claim, cited, stated)) || stated;
  if (own) {
    checkOwnWords(input, claim, own);
    const answered = proposalBefore(input, claim, own.passage, cited);
    const others = quotes.filter((quote) => quote !== own && !isSameWords(quote, own));
    for (const quote of [...located, ...(answered ? [answered] : [])])
      if (![own, ...others].some(({ passage }) => passage === quote.passage)) others.push(quote);
    const repeats = others.filter((quote) => isRepeat(quote, claim));
    // An assistant's turn is context only if it comes before the person's. After it, it merely repeats them.
    const explains = ({ passage }: Quote): boolean =>
      isFirstHand(passage) ||
      (!isMachineOutput(passage) && passage.episode.position < own.passage.episode.position);
    return {
      stated: [own, ...repeats],
      context: others.filter((quote) => !repeats.includes(quote) && explains(quote)),
      found,
    };
  }

  const secondHand = bestMatch(quotes);
  if (secondHand) return { stated: [secondHand], context: [], found };
  const person = people.at(-1);
  if (!person) throw new Rejection('the cited episodes do not say it');
  const opening = openingOf(person);
  checkOwnWords(input, claim, opening);
  return { stated: [opening], context: [], found: 'nowhere' };
}

/** The sentence or two of a passage that hold most of a claim's words. */
export function findQuote(claim: string, passage: Passage): Quote | undefined {
  const span = locateSpan(ownWords(claim, passage), passage.text);
  return span && quoteOf(passage, span, span.support);
}

export function spansOf({ stated, context }: Pick<Evidence, 'stated' | 'context'>): Span[] {
  const span = ({ passage, start, end }: Quote): Span => ({ episodeId: passage.episode.id, start, end });
  return [...stated.map(span), ...context.map((quote) => ({ ...span(quote), context: true }))];
}

export function inOrder(quotes: Quote[]): Quote[] {
  const idOf = ({ passage }: Quote): string => passage.episode.id;
  return quotes.toSorted((a, b) => (idOf(a) === idOf(b) ? a.start - b.start : idOf(a) < idOf(b) ? -1 : 1));
}

/** The whole sentences that a quote is part of, with `more` sentences on each side. A partial quote may hide an "if". */
export function sentencesAround({ passage, start, end }: Quote, more = 0): string {
  const ranges = sentenceRanges(passage.text);
  const isQuoted = (range: Range): boolean =>
    overlap(range, { start: start - passage.start, end: end - passage.start });
  const around = ranges.slice(
    Math.max(0, ranges.findIndex(isQuoted) - more),
    ranges.findLastIndex(isQuoted) + 1 + more,
  );
  return passage.text.slice(around[0]?.start, around.at(-1)?.end);
}

/** Locates a reply's quote. Each part of it must be in the batch, though it may be in another episode than the cited one. */
function findQuoted(
  input: ExtractionInput,
  claim: string,
  written: string,
  cited: Passage[],
): { quotes: Quote[]; found: Evidence['found'] } {
  const people = cited.filter(isFirstHand).reverse();
  const sources = [
    ...new Set([
      ...people,
      ...cited,
      ...[...input.passages.values()].filter(isFirstHand),
      ...people.flatMap((passage) => turnBefore(input, passage).filter((turn) => !isFirstHand(turn))),
    ]),
  ];
  const inSources = (locate: (text: string) => Range | undefined): Quote | undefined => {
    for (const passage of sources) {
      const range = locate(passage.text);
      if (range) return widened(claim, passage, range);
    }
    return undefined;
  };

  const text = unescapeXml(written);
  const whole = inSources((said) => locateQuote(text, said));
  if (whole) return { quotes: [whole], found: 'quoted' };

  let found: Evidence['found'] = 'quoted';
  const quotes = partsOf(text).map((part) => {
    const exact = inSources((said) => locateQuote(part, said));
    if (exact) return exact;
    found = 'misquoted';
    const near = inSources((said) => {
      const span = locateSpan(part, said);
      return span && span.support >= NEARLY_ALL ? span : undefined;
    });
    if (near) return near;
    throw new Rejection(`quote: ${quoted(part)} is not in the episodes`);
  });
  return { quotes: inOrder(quotes), found };
}

/** A quote may leave words out, or join sentences from several messages. */
function partsOf(quote: string): string[] {
  return quote
    .split(/\.{3}|…/)
    .flatMap((part) => sentenceRanges(part).map(({ start, end }) => part.slice(start, end)))
    .filter((part) => /[\p{L}\p{N}]/u.test(part));
}

/** Widens a quote to its sentences if they have more of the claim's words, so that erasing the memory erases those too. */
function widened(claim: string, passage: Passage, range: Range): Quote {
  const sentences = sentenceRanges(passage.text).filter((sentence) => overlap(sentence, range));
  const whole = { start: sentences[0]?.start ?? range.start, end: sentences.at(-1)?.end ?? range.end };
  const wanted = [...contentStems(ownWords(claim, passage))];
  const [exact, wide] = [range, whole].map((span) => {
    const said = contentStems(passage.text.slice(span.start, span.end));
    return quoteOf(passage, span, wanted.filter((stem) => said.has(stem)).length / (wanted.length || 1));
  }) as [Quote, Quote];
  return wide.support > exact.support ? wide : exact;
}

/**
 * A person's reply that has none of the claim's words, to a turn that has them. The person may have used some of them
 * `earlier`, in a question. The reply then counts only if the turn that it answers adds others.
 */
function acceptance(
  input: ExtractionInput,
  claim: string,
  cited: Passage[],
  earlier?: Quote,
): Quote | undefined {
  const used = contentStems(earlier ? `${speakerOf(earlier.passage)} ${earlier.passage.text}` : '');
  const missing = [...contentStems(claim)].filter((stem) => !used.has(stem));
  const later = cited.slice(earlier ? cited.indexOf(earlier.passage) + 1 : 0);
  const reply = later.filter(isFirstHand).findLast((passage) => {
    const proposed = contentStems(proposalBefore(input, claim, passage, cited)?.passage.text ?? '');
    return missing.some((stem) => proposed.has(stem));
  });
  return reply && openingOf(reply);
}

/** The claim's words in the turn that a reply answers, if that turn is cited or the reply needs it. */
function proposalBefore(
  input: ExtractionInput,
  claim: string,
  reply: Passage,
  cited: Passage[],
): Quote | undefined {
  const isShort = contentStems(reply.text).size <= SHORT_REPLY_WORDS;
  const isAnothers = (turn: Passage): boolean => !isFirstHand(turn) || speakerOf(turn) !== speakerOf(reply);
  return bestMatch(
    turnBefore(input, reply)
      .filter((turn) => isAnothers(turn) && (isShort || cited.includes(turn)))
      .flatMap((turn) => findQuote(withoutName(claim, speakerOf(reply)), turn) ?? []),
  );
}

/** The passages of the turn before a reply, unless that turn is a tool's or a prompt's. */
function turnBefore(input: ExtractionInput, { episode: reply }: Passage): Passage[] {
  return allPassages(input).filter(
    ({ episode }) =>
      episode.conversation === reply.conversation &&
      episode.position === reply.position - 1 &&
      !isMachineOutput({ episode }),
  );
}

/** The largest share of a claim's words in any tool output or system prompt of the batch. 0 unless the quote is a person's. */
export function machineSupport(input: ExtractionInput, claim: string, { passage }: Quote): number {
  const outputs = isFirstHand(passage) ? allPassages(input).filter(isMachineOutput) : [];
  return Math.max(0, ...outputs.map((output) => findQuote(ownWords(claim, passage), output)?.support ?? 0));
}

function checkOwnWords(input: ExtractionInput, claim: string, quote: Quote): void {
  const byMachine = machineSupport(input, claim, quote);
  if (byMachine >= 0.5 && byMachine > quote.support * MACHINE_LEAD)
    throw new Rejection('it comes from a tool or a prompt, not from the cited message');
  if (isOutsideProse(quote) && isMarkedAsPasted(quote)) throw new Rejection('it rests on pasted text');
}

/** Whether a quote is outside what its speaker wrote as their own prose. This doesn't apply to an imported note. */
export function isOutsideProse({ passage: { episode }, start, end }: Quote): boolean {
  return episode.origin === 'human' && !proseOf(episode.text).some((prose) => overlap(prose, { start, end }));
}

/** Whether a quote is inside a code fence or a block quotation, or on a line of a log. */
function isMarkedAsPasted({ passage: { episode }, start }: Quote): boolean {
  const before = episode.text.slice(0, start);
  const line = episode.text.slice(before.lastIndexOf('\n') + 1, start + 40);
  const fences = before.split('\n').filter((earlier) => FENCE.test(earlier));
  return fences.length % 2 === 1 || /^\s*>/.test(line) || LOG_LINE.test(line);
}

function isRepeat({ passage, support, text }: Quote, claim: string): boolean {
  return isFirstHand(passage) && support >= NEARLY_ALL && NEGATIVE.test(text) === NEGATIVE.test(claim);
}

export function bestMatch(quotes: Quote[]): Quote | undefined {
  return quotes.toSorted((a, b) => b.support - a.support)[0];
}

function isSameWords(a: Quote, b: Quote): boolean {
  return a.passage === b.passage && overlap(a, b);
}

function ownWords(claim: string, passage: Passage): string {
  return isFirstHand(passage) ? withoutName(claim, speakerOf(passage)) : claim;
}

function openingOf(passage: Passage): Quote {
  return quoteOf(passage, { start: 0, end: headOf(passage.text, WHOLE_QUOTE_TOKENS).trimEnd().length }, 0);
}

function quoteOf(passage: Passage, { start, end }: Range, support: number): Quote {
  return {
    passage,
    start: passage.start + start,
    end: passage.start + end,
    text: passage.text.slice(start, end),
    support,
  };
}
