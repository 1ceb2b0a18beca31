/** A question, with the signals of the messages that recall ranked for it. */
export interface Example {
  candidates: { signals: number[]; isEvidence: boolean }[];
  /** How many messages are its evidence, among the candidates or not. */
  evidence: number;
  importance: number;
}

/** A piece of evidence need not come first. Its loss starts to grow once about this many other messages rival it. */
const RIVALS_ALLOWED = 50;

/** Keeps signals that say much the same from trading large weights for a tiny gain. */
const WEIGHT_DECAY = 2e-4;

/** A signal that this data has no use for still settles ties, as an exact keyword should. */
const LEAST_WEIGHT = 0.2;

const DESCENT = { steps: 150, rate: 8, momentum: 0.9 };

/** Minimises log(1 + Σ exp(other − evidence) / RIVALS_ALLOWED) over all evidence, which is convex, by gradient descent. */
export function fitWeights(examples: Example[], size: number): number[] {
  const total = examples.reduce((sum, { importance }) => sum + importance, 0);
  let weights = new Array<number>(size).fill(1);
  let velocity = new Array<number>(size).fill(0);
  for (let step = 0; step < DESCENT.steps; step++) {
    const gradient = weights.map((weight) => WEIGHT_DECAY * weight);
    for (const example of examples) addGradient(gradient, example, weights, example.importance / total);
    velocity = velocity.map(
      (speed, at) => DESCENT.momentum * speed - DESCENT.rate * (gradient[at] as number),
    );
    weights = weights.map((weight, at) => Math.max(LEAST_WEIGHT, weight + (velocity[at] as number)));
  }
  return weights;
}

function addGradient(
  gradient: number[],
  { candidates, evidence }: Example,
  weights: number[],
  share: number,
): void {
  const odds = candidates.map(({ signals }) => Math.exp(dot(signals, weights)));
  const others = odds.reduce((sum, own, at) => (candidates[at]?.isEvidence ? sum : sum + own), 0);
  const pulls = odds.map((own, at) =>
    candidates[at]?.isEvidence ? ((share / evidence) * others) / (others + RIVALS_ALLOWED * own) : 0,
  );
  const pull = pulls.reduce((sum, own) => sum + own, 0);
  candidates.forEach(({ signals, isEvidence }, at) => {
    const slope = isEvidence ? -(pulls[at] as number) : (pull * (odds[at] as number)) / others;
    for (let signal = 0; signal < signals.length; signal++)
      gradient[signal] = (gradient[signal] as number) + slope * (signals[signal] as number);
  });
}

/** The share of an example's evidence that these weights put in the first places. */
export function recallOf({ candidates, evidence }: Example, weights: number[], places: number): number {
  const ranked = candidates.toSorted((a, b) => dot(b.signals, weights) - dot(a.signals, weights));
  return ranked.slice(0, places).filter(({ isEvidence }) => isEvidence).length / evidence;
}

function dot(first: number[], second: number[]): number {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += (first[at] as number) * (second[at] as number);
  return sum;
}
