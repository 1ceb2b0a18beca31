import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { OpenOperations } from '../../src/operations/index.js';
import { mean } from '../shared/report.js';
import type { Measure } from './measure.js';

const EXPECTED = [
  { label: 'negative', measure: 'DNLI: contradictions noticed', verdicts: ['supersedes', 'contradicts'] },
  { label: 'positive', measure: 'DNLI: entailments merged', verdicts: ['duplicate'] },
  { label: 'neutral', measure: 'DNLI: neutral pairs both kept', verdicts: ['consistent'] },
];

/** RECONCILE on pairs of Dialogue NLI (Welleck et al.), as they are written. */
export async function scoreDnli(data: string, operations: OpenOperations, limit: number): Promise<Measure[]> {
  const lines = readFileSync(join(data, 'dnli', 'pairs.txt'), 'utf8')
    .trim()
    .split('\n');
  const pairs: { label?: string; verdict: string }[] = [];
  for (const [a = '', b = '', label] of lines.slice(0, limit).map((line) => line.trim().split('</s>'))) {
    const { verdict } = await operations.reconcile({ a: { id: 'f1', text: a }, b: { id: 'f2', text: b } });
    pairs.push({ label, verdict });
  }
  return EXPECTED.map(({ label, measure, verdicts }) => {
    const found = pairs
      .filter((pair) => pair.label === label)
      .map(({ verdict }) => verdicts.includes(verdict));
    return { measure, score: mean(found.map(Number)), n: found.length };
  });
}
