import { descend, dot, type Slope } from '../shared/gradient-descent.js';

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

/** Minimises log(1 + Σ exp(other − evidence) / RIVALS_ALLOWED) over all evidence, which is convex, by gradient descent. */
export function fitWeights(examples: Example[], size: number): number[] {
  const total = examples.reduce((sum, { importance }) => sum + importance, 0);
  return descend(
    (weights) => examples.flatMap((example) => slopesOf(example, weights, example.importance / total)),
    {
      start: new Array(size).fill(1),
      rates: new Array(size).fill(8),
      steps: 150,
      decay: WEIGHT_DECAY,
      least: LEAST_WEIGHT,
    },
  );
}

function slopesOf({ candidates, evidence }: Example, weights: number[], share: number): Slope[] {
  const odds = candidates.map(({ signals }) => Math.exp(dot(signals, weights)));
  const others = odds.reduce((sum, own, at) => (candidates[at]?.isEvidence ? sum : sum + own), 0);
  const pulls = odds.map((own, at) =>
    candidates[at]?.isEvidence ? ((share / evidence) * others) / (others + RIVALS_ALLOWED * own) : 0,
  );
  const pull = pulls.reduce((sum, own) => sum + own, 0);
  return candidates.map(({ signals, isEvidence }, at) => [
    signals,
    isEvidence ? -(pulls[at] as number) : (pull * (odds[at] as number)) / others,
  ]);
}

/** The share of an example's evidence that these weights put in the first places. */
export function recallOf({ candidates, evidence }: Example, weights: number[], places: number): number {
  const ranked = candidates.toSorted((a, b) => dot(b.signals, weights) - dot(a.signals, weights));
  return ranked.slice(0, places).filter(({ isEvidence }) => isEvidence).length / evidence;
}
