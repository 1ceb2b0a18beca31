import type { Span } from '../../../../memory/records/candidate.js';
import { ungrounded } from '../../../../memory/rules/grounding.js';
import { contentStems, locateSpan } from '../../../../memory/text/locate-span.js';
import { headOf } from '../../../../models/language/fit-text.js';
import {
  allPassages,
  type Briefing,
  isFirstHand,
  isMachineOutput,
  type Passage,
  speakerOf,
} from '../briefing.js';
import { lookUp, Rejection } from './rejection.js';
import { ENGLISH, without } from './wording.js';

/** How much of a passage is quoted when no sentence of it can be singled out. */
const WHOLE_QUOTE_TOKENS = 250;

/** "Yes", "the second one, please": a reply this short takes its meaning from the turn before. */
const SHORT_REPLY_WORDS = 8;

/** A person's message merely brushes a claim of which a tool's output holds this many times more. */
const OUTDONE = 1.5;

/** Words that the host has found in a passage. */
export interface Quote {
  passage: Passage;
  /** In the episode's text. */
  start: number;
  end: number;
  text: string;
  /** The share of the claim's words that it holds. */
  support: number;
}

export interface Evidence {
  /** The words that state the claim, best first. */
  stated: [Quote, ...Quote[]];
  /** Words that they lean on, such as the question that was answered. */
  context: Quote[];
  /** The cited message has none of the claim's words, so the claim is a paraphrase or an invention. */
  isUnlocated?: boolean;
}

export const NOT_SAID = 'the cited episodes do not say it';

export function findQuote(claim: string, passage: Passage): Quote | undefined {
  const own = isFirstHand(passage) ? without(claim, speakerOf(passage)) : claim;
  const span = locateSpan(own, passage.text);
  return span && quoteOf(passage, span.start, span.end, span.support);
}

/**
 * Finds the words behind a claim in the episodes that a reply cites. A citation alone proves nothing: otherwise
 * a tool's output could pass for a person's word by being cited beside any message of theirs.
 */
export function findEvidence(
  briefing: Briefing,
  { claim, ids, mayTranslate }: { claim: string; ids: string[]; mayTranslate: boolean },
): Evidence {
  const cited = [...new Set(ids.map((id) => lookUp(briefing.passages, id, 'evidence_episode_ids')))];
  const found = cited
    .flatMap((passage) => findQuote(claim, passage) ?? [])
    .sort((a, b) => b.support - a.support);
  const people = cited.filter(isFirstHand);

  const [best, ...others] = found.filter(({ passage }) => isFirstHand(passage));
  if (best && machineSupport(briefing, claim, best) <= best.support * OUTDONE) {
    const doubts = (quote: Quote): number =>
      ungrounded(claim, { texts: [quote.text], saidAt: [] }, { names: false }).length;
    const repeats = others.filter(
      (quote) => quote.support >= best.support / 2 && doubts(quote) <= doubts(best),
    );
    const asked = questionBefore(briefing, claim, best.passage);
    const rest = [...found, ...(asked && !cited.includes(asked.passage) ? [asked] : [])];
    // What an assistant says after a person is a retelling, and adds nothing.
    const explains = (quote: Quote): boolean =>
      isFirstHand(quote.passage) || quote.passage.episode.position < best.passage.episode.position;
    return {
      stated: [best, ...repeats],
      context: rest.filter((quote) => quote !== best && !repeats.includes(quote) && explains(quote)),
    };
  }

  for (const passage of best ? [] : people) {
    const asked = questionBefore(briefing, claim, passage);
    if (asked && asked.support >= 0.5) return { stated: [openingOf(passage)], context: [asked] };
  }

  // A translation has no words in common with its source.
  const foreign = people.find(({ text }) => !(ENGLISH.test(text) && ENGLISH.test(claim)));
  if (mayTranslate && foreign && found.length === 0) return { stated: [openingOf(foreign)], context: [] };

  const secondHand = found.find(({ passage }) => !isFirstHand(passage));
  if (secondHand) return { stated: [secondHand], context: [] };
  if (best) throw new Rejection('it comes from a tool or a prompt, not from the cited message');

  // "Vegetarian" may be right for "I don't eat meat". A name or a number from nowhere is not.
  const [person] = people;
  if (!person || ungrounded(claim, { texts: [speakerOf(person)], saidAt: [] }).length > 0)
    throw new Rejection(NOT_SAID);
  return { stated: [openingOf(person)], context: [], isUnlocated: true };
}

export function spansOf({ stated, context }: Evidence): Span[] {
  const span = ({ passage, start, end }: Quote): Span => ({ episodeId: passage.episode.id, start, end });
  return [...stated.map(span), ...context.map((quote) => ({ ...span(quote), context: true }))];
}

/** The most of a claim that any tool's output or system prompt in the batch states, beside a person's quote. */
export function machineSupport(briefing: Briefing, claim: string, quote: Quote): number {
  if (!isFirstHand(quote.passage)) return 0;
  const own = without(claim, speakerOf(quote.passage));
  const outputs = allPassages(briefing).filter(isMachineOutput);
  return Math.max(0, ...outputs.map((passage) => findQuote(own, passage)?.support ?? 0));
}

/** The claim's words in the turn that a short reply answers. */
function questionBefore(briefing: Briefing, claim: string, reply: Passage): Quote | undefined {
  if (contentStems(reply.text).size > SHORT_REPLY_WORDS) return undefined;
  const { conversation, position } = reply.episode;
  const before = allPassages(briefing).findLast(
    ({ episode }) => episode.conversation === conversation && episode.position === position - 1,
  );
  if (!before || isMachineOutput(before) || !/[?？]/.test(before.text)) return undefined;
  return findQuote(without(claim, speakerOf(reply)), before);
}

function openingOf(passage: Passage): Quote {
  return quoteOf(passage, 0, headOf(passage.text, WHOLE_QUOTE_TOKENS).trimEnd().length, 0);
}

function quoteOf(passage: Passage, start: number, end: number, support: number): Quote {
  return {
    passage,
    start: passage.start + start,
    end: passage.start + end,
    text: passage.text.slice(start, end),
    support,
  };
}
