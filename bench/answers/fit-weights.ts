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

const WEIGHT_DECAY = 6e-4;

const DESCENT = { steps: 200, rate: 0.5, momentum: 0.9 };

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
    return DESCENT.rate / (meanSquare + 0.1);
  });

  let weights = new Array<number>(size).fill(0);
  let velocity = new Array<number>(size).fill(0);
  for (let step = 0; step < DESCENT.steps; step++) {
    const gradient = weights.map((weight) => WEIGHT_DECAY * weight);
    lessons.forEach(({ candidates, targets }, lesson) => {
      const odds = candidates.map(({ signals, fixed }) =>
        Math.exp(signals.reduce((sum, value, at) => sum + value * (weights[at] as number), fixed)),
      );
      sharesOf(odds).forEach((probability, place) => {
        const slope = (shares[lesson] as number) * (probability - (targets[place] as number));
        candidates[place]?.signals.forEach((value, at) => {
          gradient[at] = (gradient[at] as number) + slope * value;
        });
      });
    });
    velocity = velocity.map(
      (speed, at) => DESCENT.momentum * speed - (rates[at] as number) * (gradient[at] as number),
    );
    weights = weights.map((weight, at) => weight + (velocity[at] as number));
  }
  return weights;
}

function sharesOf(values: number[]): number[] {
  const total = values.reduce((sum, value) => sum + value, 0);
  return values.map((value) => value / total);
}
