export interface Example {
  inputs: number[];
  keep: boolean;
}

export interface Fit {
  weights: number[];
  bias: number;
}

const STEPS = 600;
const RATE = 1;
const MOMENTUM = 0.95;

export function chanceOf({ weights, bias }: Fit, inputs: number[]): number {
  let odds = bias;
  for (let index = 0; index < inputs.length; index++)
    odds += (inputs[index] as number) * (weights[index] as number);
  return 1 / (1 + Math.exp(-odds));
}

/** Logistic regression by gradient descent. Each input has its own penalty on the size of its weight. */
export function fitLogistic(examples: Example[], penalties: number[]): Fit {
  const total = examples.length;
  const fit = { weights: penalties.map(() => 0), bias: 0 };
  const velocity = penalties.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = fit.weights.map((weight, index) => weight * (penalties[index] as number));
    let slope = 0;
    for (const { inputs, keep } of examples) {
      const error = chanceOf(fit, inputs) - Number(keep);
      slope += error;
      for (let index = 0; index < inputs.length; index++)
        gradient[index] = (gradient[index] as number) + error * (inputs[index] as number);
    }
    for (const [index, value] of gradient.entries()) {
      velocity[index] = MOMENTUM * (velocity[index] as number) - (RATE * value) / total;
      fit.weights[index] = (fit.weights[index] as number) + (velocity[index] as number);
    }
    fit.bias -= (RATE * slope) / total;
  }
  return fit;
}
