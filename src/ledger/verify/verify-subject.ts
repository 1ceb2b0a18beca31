import { type Area, areas, type Finding } from '../../memory/reports/status.js';
import { readSnapshot } from '../../storage/snapshot.js';
import { asOwner, type Binding } from '../binding.js';
import type { Faults } from './fault.js';
import { verifyChains } from './verify-chains.js';
import { verifyEvidence } from './verify-evidence.js';
import { verifyIndexes } from './verify-indexes.js';
import { verifyWork } from './verify-work.js';

const VERIFIERS: Record<Area, (binding: Binding) => Faults> = {
  chains: verifyChains,
  evidence: verifyEvidence,
  indexes: verifyIndexes,
  work: verifyWork,
};

const EXAMPLES_KEPT = 3;

/** Verifies a subject as it is at one moment, so that others may go on writing. */
export function verifySubject(binding: Binding): Promise<(Finding & { area: Area })[]> {
  return readSnapshot(binding.storage, async (database) => {
    const { subject } = binding;
    const findings = new Map<string, Finding & { area: Area }>();
    for (const area of areas) {
      for await (const { problem, id } of despiteGarbage(
        VERIFIERS[area](asOwner({ ...binding, database })),
        subject,
      )) {
        const finding = findings.get(area + problem) ?? { area, subject, problem, count: 0, examples: [] };
        findings.set(area + problem, finding);
        if (++finding.count <= EXAMPLES_KEPT) finding.examples.push(id);
      }
    }
    return [...findings.values()];
  });
}

/** Broken JSON, or a blob of the wrong length, ends one area's check and not the others. */
async function* despiteGarbage(faults: Faults, subject: string): Faults {
  try {
    yield* faults;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
    yield { problem: "row that can't be decoded", id: subject };
  }
}
