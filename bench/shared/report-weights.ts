import { writeFileSync } from 'node:fs';
import { printTable } from './report.js';

/** Prints fitted weights beside the present ones, whose order they have. Given a file, it writes them there too. */
export function reportWeights(present: Record<string, number>, fitted: number[], file?: URL) {
  const weights = Object.entries(present).map(([signal, was], at) => ({
    signal,
    present: was,
    fitted: fitted[at],
  }));
  printTable('Weights', weights);
  if (file) {
    const bySignal = Object.fromEntries(weights.map(({ signal, fitted }) => [signal, fitted]));
    writeFileSync(file, `${JSON.stringify(bySignal, null, 2)}\n`);
  }
  return weights;
}
