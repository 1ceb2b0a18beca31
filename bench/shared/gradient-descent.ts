interface Descent {
  start: number[];
  /** The size of a step, for each weight. */
  rates: number[];
  steps: number;
  /** How strongly large weights are penalised. */
  decay: number;
  /** No weight goes below this. */
  least?: number;
}

/** One option that a loss depends on: its signals, and how fast the loss grows with its score. */
export type Slope = [signals: number[], slope: number];

const MOMENTUM = 0.9;

/** Fits the weights of a linear score by gradient descent with momentum. */
export function descend(
  slopesAt: (weights: number[]) => Slope[],
  { start, rates, steps, decay, least = -Infinity }: Descent,
): number[] {
  let weights = start;
  let velocity = start.map(() => 0);
  for (let step = 0; step < steps; step++) {
    const gradient = weights.map((weight) => decay * weight);
    for (const [signals, slope] of slopesAt(weights)) {
      for (let at = 0; at < signals.length; at++)
        gradient[at] = (gradient[at] as number) + slope * (signals[at] as number);
    }
    velocity = velocity.map(
      (speed, at) => MOMENTUM * speed - (rates[at] as number) * (gradient[at] as number),
    );
    weights = weights.map((weight, at) => Math.max(least, weight + (velocity[at] as number)));
  }
  return weights;
}

export function dot(first: number[], second: number[]): number {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += (first[at] as number) * (second[at] as number);
  return sum;
}
