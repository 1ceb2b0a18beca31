import { type Word, wordsIn } from '../../../english/words.js';
import type { LongRunning } from '../../../memory/reports/progress.js';
import type { Kind, Permanence } from '../../../memory/vocabulary.js';
import type { Tagger, WordPair, WordScores } from '../../../models/encoder-interfaces.js';
import { shareEventLoop } from '../../../storage/share-event-loop.js';
import classes from '../classes.json' with { type: 'json' };
import { argmax, meanRow, sigmoid, softmax } from '../scores.js';
import { type Rendering, renderingsOf, withSubject } from './complete-sentence.js';
import { type Cut, cutSpans, LENIENCY, type WordSpan } from './cut-spans.js';
import { acceptedOption } from './proposals.js';
import type { Labels, Selection, Selector, SelectorInput } from './selection.js';
import type { Setting } from './windows.js';

/** The labels' three grades of importance are spread over this range. */
const IMPORTANCE = { least: 0.3, most: 0.95 };

/** A tagged attribute can replace an older value by rule, so it must beat "no attribute" by this many logits. */
const ATTRIBUTE_MARGIN = 0.5;

/**
 * The weight of the second reading's doubt that a sentence is unclear, vague or passing. It is highest in chat between
 * friends, which is full of such sentences. It is lowest for news of a change, since missing one leaves a false memory current.
 */
const STRICTNESS = { friend: 1, assistant: 0.52, agent: 0.52, proposal: 0, change: 0.3 };

/** Calibration sets no threshold under this. The second reading only lowers a confidence, so it skips candidates below it. */
export const LOWEST_THRESHOLD = 0.5;

const LONGEST_LEAD_IN = 3;

const HAS_SUBJECT = /^(?:I|my|we|our)\b.* /i;

/** Attributes whose predicate in the registry has another name. */
const PREDICATES: Record<string, string> = { employer: 'works_at' };

/** One way to cut and complete a stretch of a turn. */
export type CandidateSentence = Selection &
  Rendering & {
    /** It is whole sentences, unedited, so bad grammar in it is likelier the speaker's than the selector's. */
    isVerbatim: boolean;
  };

export function trainedSelector(model: Tagger, options?: LongRunning): Selector {
  return {
    async select(passages) {
      const candidates = await scoredCandidates(model, passages, options);
      return passages.map(({ utterance }, index) => {
        const selections = (candidates[index] ?? []).flatMap(bestOf);
        return utterance.setting === 'proposal' ? acceptedOption(selections) : selections;
      });
    },
    async label(passages) {
      const scores = await model.tag(passages.map(inputOf), options);
      return passages.map(({ utterance, window: { lead, words } }, index) => {
        const whole = { first: lead.length, last: lead.length + words.length - 1 };
        return labelsOf(utterance.text, [...lead, ...words], scores[index] as WordScores, whole);
      });
    },
  };
}

/**
 * For each passage, its stretches that may be worth keeping, each as a list of candidates. The model reads twice: the
 * turn, to cut it, and then each candidate alone, since a fragment or a stray "it" looks whole beside its turn.
 */
export async function scoredCandidates(
  model: Tagger,
  passages: SelectorInput[],
  options?: LongRunning,
): Promise<CandidateSentence[][][]> {
  const scores = await model.tag(passages.map(inputOf), options);
  const candidates: CandidateSentence[][][] = [];
  for (const [index, passage] of passages.entries()) {
    await shareEventLoop();
    candidates.push(candidatesIn(passage, scores[index] as WordScores));
  }
  const sentences = passages.flatMap(({ utterance: { setting } }, index) =>
    (candidates[index] ?? [])
      .flat()
      .filter(({ confidence }) => confidence >= LOWEST_THRESHOLD)
      .filter(({ flags }) => !flags.includes('reply') && setting !== 'proposal')
      .map((one) => ({ one, setting })),
  );
  const alone = await model.tag(
    sentences.map(({ one }) => sentenceInput(one.words)),
    options,
  );
  for (const [index, { one, setting }] of sentences.entries())
    one.confidence *= fitnessOf(alone[index] as WordScores, one, setting);
  return candidates;
}

/** The two readings choose together among the candidates of one stretch. The second saw the result, so it counts for more. */
function bestOf(candidates: CandidateSentence[]): Selection[] {
  const merit = ({ confidence, likelihood }: CandidateSentence): number => confidence ** 2 * likelihood;
  return candidates.toSorted((a, b) => merit(b) - merit(a)).slice(0, 1);
}

export function sentenceInput(sentence: string): WordPair {
  return { first: [' sentence'], second: wordsIn(sentence).map(({ text }) => text) };
}

function fitnessOf(
  { fitness }: WordScores,
  { flags, isVerbatim }: CandidateSentence,
  setting: Setting,
): number {
  const odds = softmax(meanRow(fitness));
  const [fit = 0, broken = 0] = ['keep', 'broken'].map((name) => odds[classes.fitnesses.indexOf(name)]);
  const isChange = setting !== 'friend' && (flags.includes('change') || flags.includes('fix'));
  const strictness = STRICTNESS[isChange ? 'change' : setting];
  return 1 - (isVerbatim ? strictness / 2 : 1) * broken - strictness * (1 - fit - broken);
}

function inputOf({ window: { lead, words } }: SelectorInput): WordPair {
  return { first: lead.map(({ text }) => text), second: words.map(({ text }) => text) };
}

function candidatesIn({ utterance, window }: SelectorInput, scores: WordScores): CandidateSentence[][] {
  const words = [...window.lead, ...window.words];
  const isPersons = utterance.setting === 'friend' || utterance.setting === 'assistant';
  const render = (span: Cut): CandidateSentence[] => {
    const labels = labelsOf(utterance.text, words, scores, span);
    const [inside = 0] = meanRow(scores.inside?.slice(span.first, span.last + 1));
    const [start, end] = [(words[span.first] as Word).start, (words[span.last] as Word).end];
    return renderingsOf(utterance, words, scores, span).map((rendering) => {
      const isWhole = HAS_SUBJECT.test(rendering.words) || rendering.borrowed.length > 0;
      return {
        ...labels,
        ...rendering,
        likelihood: rendering.likelihood * span.likelihood,
        // A reply that has a subject of its own, or borrows one, needs no question.
        flags: labels.flags.filter((flag) => flag !== 'reply' || !isWhole),
        words: isPersons ? withSubject(rendering.words, labels) : rendering.words,
        start,
        end,
        isVerbatim:
          isWholeSentences(words, window.lead.length, span) &&
          rendering.words === utterance.text.slice(start, end),
        confidence: sigmoid(inside + LENIENCY),
      };
    });
  };
  return cutSpans(window, scores).map((cuts) => cuts.flatMap(render));
}

/** Whether a span is whole sentences, allowing for a short lead-in such as "okay and". */
function isWholeSentences(words: Word[], opening: number, { first, last }: WordSpan): boolean {
  const isStop = (word: Word | undefined): boolean => /^[.!?]/.test(word?.text ?? '.');
  const from = first - LONGEST_LEAD_IN - 1;
  return isStop(words[last + 1]) && (from < opening || words.slice(from, first).some(isStop));
}

function labelsOf(text: string, words: Word[], scores: WordScores, span: WordSpan): Labels {
  const mean = (head: string): number[] => meanRow(scores[head]?.slice(span.first, span.last + 1));
  const [[importance = 0], flags] = [mean('importance'), mean('flags')];
  return {
    kind: classes.kinds[argmax(mean('kind'))] as Kind,
    permanence: classes.permanences[argmax(mean('permanence'))] as Permanence,
    importance: Number(
      (IMPORTANCE.least + (IMPORTANCE.most - IMPORTANCE.least) * sigmoid(importance)).toFixed(2),
    ),
    flags: classes.flags.filter((_, index) => (flags[index] ?? 0) > 0),
    attribute: attributeOf(text, words, scores, span),
  };
}

/** The run of words that is most surely a registered attribute's value. */
function attributeOf(
  text: string,
  words: Word[],
  { attribute = [] }: WordScores,
  { first, last }: WordSpan,
): Labels['attribute'] {
  const margins = attribute
    .slice(first, last + 1)
    .map((row) => Math.max(...row.subarray(1)) - (row[0] as number));
  const peak = argmax(margins);
  if (!((margins[peak] as number) > ATTRIBUTE_MARGIN)) return undefined;
  const isValue = (index: number): boolean => (margins[index] ?? -1) > 0;
  const isGlued = (index: number): boolean =>
    index > 0 && index < margins.length && !/^[\s.,;]/.test(words[first + index]?.text ?? ' ');
  let [from, to] = [peak, peak];
  while (isValue(from - 1) || isGlued(from)) from--;
  while (isValue(to + 1) || isGlued(to + 1)) to++;
  const name = classes.attributes[argmax(attribute[first + peak]) - 1] as string;
  return {
    predicate: PREDICATES[name] ?? name,
    value: text.slice(words[first + from]?.start, words[first + to]?.end),
  };
}
