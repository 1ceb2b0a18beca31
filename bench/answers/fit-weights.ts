import { descend, dot, type Slope } from '../shared/gradient-descent.js';

/** A question, with the answers that were considered for it. */
export interface Example {
  candidates: {
    signals: number[];
    /** What the signals that aren't fitted add to its score. */
    fixed: number;
    /** Its token F1 against the right answer. */
    f1: number;
  }[];
  importance: number;
}

/** The fit aims each candidate's probability at its F1 to this power, so that a near miss gets a little. */
const SHARPNESS = 4;

const RATE = 0.5;

/** Minimises the cross-entropy of a softmax over each question's candidates, which is convex, by gradient descent. */
export function fitWeights(examples: Example[], size: number): number[] {
  const lessons = examples.flatMap(({ candidates, importance }) => {
    const best = Math.max(0, ...candidates.map(({ f1 }) => f1));
    const targets = sharesOf(candidates.map(({ f1 }) => f1 ** SHARPNESS));
    // A question teaches as much as its best candidate is right.
    return best > 0 ? { candidates, targets, importance: importance * best } : [];
  });
  const shares = sharesOf(lessons.map(({ importance }) => importance));
  const rows = lessons.flatMap(({ candidates }) => candidates.map(({ signals }) => signals));
  // A signal with large values takes smaller steps, so that one rate suits all.
  const rates = Array.from({ length: size }, (_, at) => {
    const meanSquare = rows.reduce((sum, signals) => sum + (signals[at] as number) ** 2, 0) / rows.length;
    return RATE / (meanSquare + 0.1);
  });

  const slopesAt = (weights: number[]): Slope[] =>
    lessons.flatMap(({ candidates, targets }, lesson) => {
      const odds = candidates.map(({ signals, fixed }) => Math.exp(fixed + dot(signals, weights)));
      const errors = sharesOf(odds).map((probability, at) => probability - (targets[at] as number));
      return candidates.map(
        ({ signals }, at): Slope => [signals, (shares[lesson] as number) * (errors[at] as number)],
      );
    });
  return descend(slopesAt, { start: new Array(size).fill(0), rates, steps: 200, decay: 6e-4 });
}

function sharesOf(values: number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0);
  return values.map((value) => value / total);
}
