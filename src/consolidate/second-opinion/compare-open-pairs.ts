import { isEnglish } from '../../english/is-english.js';
import { nameKey } from '../../memory/records/statement.js';
import type { Comparison } from '../../memory/rules/comparison.js';
import { escapeXml, oneLine } from '../../models/language/escape-text.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { Pair } from '../../roles.js';
import { askEach, type Questionnaire } from './ask-each.js';

const COMPARISON: Questionnaire<Comparison['verdict']> = {
  purpose: 'comparison',
  system: `Each question has two memories, in the order in which they were said. Say how the later stands to the earlier.
consistent: both can be true at once. Choose this when in doubt.
duplicate: it says the same, and adds nothing.
supersedes: it shows that the earlier is no longer true, or corrects it.
contradicts: they can't both be true, and it is unclear which holds.`,
  answers: ['consistent', 'duplicate', 'supersedes', 'contradicts'],
  control: {
    question: render('Tove keeps bees.', "Tove's neighbour no longer keeps bees."),
    answer: 'consistent',
  },
};

/** A general model is no better calibrated than this, and gives no score. */
const CONFIDENCE = 0.9;

/**
 * Puts to a general model, in one call, the pairs where a memory is at stake. `local` has the local comparer's verdicts,
 * which nominate them, and stand where the model gives none.
 */
export async function compareOpenPairs(
  model: LanguageModel,
  pairs: Pair[],
  local: Comparison[],
  signal?: AbortSignal,
): Promise<Comparison[]> {
  const settled = pairs.map((pair, index) => withoutAsking(pair, local[index] as Comparison));
  const open = pairs.filter((_, index) => !settled[index]);
  const questions = open.map(({ earlier, later }) => render(earlier.text, later.text));
  const verdicts = await askEach(model, COMPARISON, questions, signal);
  return pairs.map((pair, index) => {
    const verdict = verdicts[open.indexOf(pair)];
    return settled[index] ?? (verdict ? { verdict, confidence: CONFIDENCE } : (local[index] as Comparison));
  });
}

function withoutAsking({ earlier, later }: Pair, local: Comparison): Comparison | undefined {
  const [was, now] = [earlier.statement, later.statement];
  if (local.verdict === 'duplicate') return local;
  const isSameAttribute =
    now?.predicate !== undefined &&
    now.predicate === was?.predicate &&
    nameKey(now.entity ?? '') === nameKey(was.entity ?? '');
  if (isSameAttribute && now.cardinality === 'one' && now.marksChange && !now.negated)
    return { verdict: 'supersedes', confidence: CONFIDENCE };
  if (isEnglish(earlier.text) && isEnglish(later.text))
    return local.verdict === 'consistent' && !(isSameAttribute && now.marksChange) ? local : undefined;
  // The local comparer's verdict on another language means nothing.
  const mayConflict = now?.marksChange || (isSameAttribute && now.cardinality !== 'many');
  return mayConflict ? undefined : { verdict: 'consistent', confidence: 0.5 };
}

function render(earlier: string, later: string): string {
  return `Earlier: ${escapeXml(oneLine(earlier))}\nLater: ${escapeXml(oneLine(later))}`;
}
