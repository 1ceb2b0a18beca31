import { isKnown } from '../../../english/lexicon.js';
import { CORRECTION_TAG, nameKey } from '../../../memory/records/statement.js';
import type { LongRunning } from '../../../memory/reports/progress.js';
import type { Comparison } from '../../../memory/rules/comparison.js';
import { differInDetail, numbersIn } from '../../../memory/rules/grounding.js';
import { isDenial, isHedged } from '../../../memory/text/modality.js';
import { contentStems } from '../../../memory/text/spans.js';
import { toMs } from '../../../memory/time.js';
import type { Tagger, WordPair, WordScores } from '../../../models/encoder-interfaces.js';
import type { Item, Pair } from '../../operations.js';
import classes from '../classes.json' with { type: 'json' };
import type { LocalTools } from '../local-operation.js';
import { meanRow, softmax } from '../scores.js';
import thresholds from '../thresholds.json' with { type: 'json' };
import { anonymised, comparisonInput, supportInput } from './model-input.js';

/** "Sorry, I meant" refers to what was said this recently. */
const CORRECTION_WINDOW_MS = 15 * 60_000;

/**
 * Two remarks on one hobby often score like a change. With no word of change, and no number, name or negation that
 * differs, the comparer must reach this score. Label smoothing keeps its scores under about 0.97.
 */
const WITH_NO_SIGN = 0.94;

/** The score that a conflict must keep when its two claims are read in the other order. */
const IN_REVERSE = 0.3;

/** With no model, or one that disagrees with itself, both claims stay. */
const UNDECIDED: Comparison = { verdict: 'consistent', confidence: 0.5 };

const SIGNED = /(?<= )(?:-|under |over |[<>] ?)(?=\d)/g;
/** "X is my dentist" and "my dentist is X" say one thing in either order. */
const EQUATES = /\b(?:is|are) (?!from )/;

export type Odds = Record<'coexists' | 'replaces' | 'same' | 'unclear', number>;

/** For each pair, whether the later claim repeats the earlier, replaces it, conflicts with it, or stands beside it. */
export async function compare(pairs: Pair[], { encoders, ...options }: LocalTools): Promise<Comparison[]> {
  const plain = pairs.map(byWords);
  const open = pairs.filter((_, index) => !plain[index]);
  const { model } = open.length > 0 ? await encoders.comparer(options) : {};
  const scored = model ? await byModel(model, open, options) : undefined;
  return pairs.map((pair, index) => plain[index] ?? scored?.get(pair) ?? UNDECIDED);
}

async function byModel(model: Tagger, pairs: Pair[], options: LongRunning): Promise<Map<Pair, Comparison>> {
  const inputs = pairs.map((pair) => inputOf(pair, corrects(pair)));
  const odds = (await model.tag(inputs, options)).map(oddsOf);
  const comparisons = new Map(pairs.map((pair, index) => [pair, byOdds(pair, odds[index] as Odds)]));

  // A claim that announces no change conflicts with another only by its content, and so in either order.
  const doubted = pairs.filter((pair) => isConflict(comparisons.get(pair)) && !announcesChange(pair));
  const reversed = doubted.map(({ earlier, later }) => inputOf({ earlier: later, later: earlier }, false));
  for (const [index, scores] of (await model.tag(reversed, options)).entries()) {
    const { replaces, unclear } = oddsOf(scores);
    if (replaces + unclear < IN_REVERSE) comparisons.set(doubted[index] as Pair, UNDECIDED);
  }
  return comparisons;
}

function inputOf({ earlier, later }: Pair, isCorrection: boolean): WordPair {
  const speakers = [earlier, later]
    .filter(isAboutSpeaker)
    .flatMap(({ speaker }) => speaker ?? [])
    .slice(0, 1);
  return comparisonInput(anonymised(earlier.text, speakers), anonymised(later.text, speakers), isCorrection);
}

function isConflict(comparison: Comparison | undefined): boolean {
  return comparison?.verdict === 'supersedes' || comparison?.verdict === 'contradicts';
}

/** How likely each message is to support its claim. Nothing without the trained comparer. */
export async function support(
  claims: { said: string; claim: string; speaker?: string }[],
  { encoders, ...options }: LocalTools,
): Promise<{ likelihood: number; isSupported: boolean }[] | undefined> {
  const { model } = await encoders.comparer(options);
  const inputs = claims.map(({ said, claim, speaker }) =>
    supportInput(said, anonymised(claim, speaker ? [speaker] : [])),
  );
  return (await model?.tag(inputs, options))
    ?.map(supportOf)
    .map((likelihood) => ({ likelihood, isSupported: likelihood >= thresholds.supports }));
}

export function oddsOf({ relation }: WordScores): Odds {
  const odds = softmax(meanRow(relation));
  return Object.fromEntries(classes.relations.map((name, index) => [name, odds[index]])) as Odds;
}

export function supportOf(scores: WordScores): number {
  return softmax(meanRow(scores.support))[1] as number;
}

function isAboutSpeaker({ speaker, statement }: Item): boolean {
  return speaker !== undefined && (!statement || nameKey(statement.entity ?? '') === nameKey(speaker));
}

function corrects({ earlier, later }: Pair): boolean {
  const gap = (toMs(later.date) ?? 0) - (toMs(earlier.date) ?? 0);
  return later.statement?.tags?.includes(CORRECTION_TAG) === true && gap <= CORRECTION_WINDOW_MS;
}

/** Wrongly replacing a true fact is the worse error, so a middling score keeps both and marks them disputed. */
function byOdds({ earlier, later }: Pair, { coexists, replaces, same, unclear }: Odds): Comparison {
  const mayConflict =
    !isHistory(earlier, later) && (replaces >= WITH_NO_SIGN || showsChange({ earlier, later }));
  if (mayConflict && replaces >= thresholds.replaces)
    return { verdict: isUnsure(later) ? 'contradicts' : 'supersedes', confidence: replaces };
  if (
    same >= thresholds.same &&
    !differInDetail(earlier.text, later.text) &&
    !differInRoles(earlier.text, later.text) &&
    !differInRareWords(earlier.text, later.text)
  )
    return { verdict: 'duplicate', confidence: same };
  if ((mayConflict ? replaces : 0) + unclear >= thresholds.disputes)
    return { verdict: 'contradicts', confidence: replaces + unclear };
  return { verdict: 'consistent', confidence: coexists + same };
}

/** An event that has happened stays true whatever follows it, unless that is a correction. */
function isHistory({ statement: was, date }: Item, { statement: now }: Item): boolean {
  const hasHappened = was?.kind === 'event' && (toMs(was.validAt) ?? Infinity) <= (toMs(date) ?? 0);
  return hasHappened && !now?.tags?.includes(CORRECTION_TAG);
}

function showsChange(pair: Pair): boolean {
  return announcesChange(pair) || differInDetail(pair.earlier.text, pair.later.text);
}

/** The later claim has a word of change, or gives a new number. */
function announcesChange({ earlier, later }: Pair): boolean {
  const [was, now] = [earlier, later].map(({ text }) => [...numbersIn(text.toLowerCase())].join());
  return later.statement?.marksChange === true || (was !== '' && now !== '' && was !== now);
}

function isUnsure({ text, statement }: Item): boolean {
  return isHedged(text) && !statement?.marksChange;
}

/** The same things stand in another order or under another sign: "A owes B" and "B owes A", or -5 and 5. */
function differInRoles(a: string, b: string): boolean {
  const [first = [], second = []] = [a, b].map((text) => nameKey(text).match(/[\p{L}\p{N}]+/gu) ?? []);
  const isReordered = first.join() !== second.join() && first.toSorted().join() === second.toSorted().join();
  const [was, now] = [a, b].map((text) => text.match(SIGNED)?.join() ?? '');
  return (isReordered && !EQUATES.test(b)) || was !== now;
}

/** Each has a word that the other lacks, and one of those is rare. The model may take two drugs, say, for one. */
function differInRareWords(a: string, b: string): boolean {
  const [first = [], second = []] = [a, b].map(
    (text): string[] => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [],
  );
  const dropped = first.filter((word) => !second.includes(word));
  const added = second.filter((word) => !first.includes(word));
  return dropped.length > 0 && added.length > 0 && ![...dropped, ...added].every(isKnown);
}

/** The same words, or the same words denied, need no model. They are all that plain mode sees. */
function byWords({ earlier, later }: Pair): Comparison | undefined {
  if (nameKey(earlier.text) === nameKey(later.text)) return { verdict: 'duplicate', confidence: 1 };
  const [first, second] = [earlier, later].map(({ text }) =>
    [...contentStems(text.replace(/\b(?:no longer|any ?more|not|never|now)\b|n['’]t\b/gi, ''))].join(),
  );
  const isReversed = first === second && isDenial(earlier.text) !== isDenial(later.text);
  return isReversed ? { verdict: 'supersedes', confidence: 1 } : undefined;
}
