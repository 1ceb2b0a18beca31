import type { Receipt } from '../../memory/records/candidate.js';
import { statementSchema } from '../../memory/records/statement.js';
import type { Binding } from '../binding.js';
import { pages, rowsOf } from '../pages.js';
import type { Faults } from './fault.js';
import { brokenReferences, type Reference } from './references.js';

const REFERENCES: Reference[] = [
  ['memories.id', 'changes.memoryId', 'memory with no change'],
  ['changes.memoryId', 'memories.id', 'change of a missing memory'],
  ['changes.candidateId', 'resolutions.candidateId', 'change without a decision'],
  ['resolutions.candidateId', 'candidates.id', 'decision on a missing candidate'],
  ['pendingCandidates.candidateId', 'candidates.id', 'missing candidate that waits'],
  ['links.fromId', 'memories.id', 'link from a missing memory'],
  ['links.toId', 'memories.id', 'link to a missing memory'],
  ['signals.memoryId', 'memories.id', 'signal on a missing memory'],
  ['mentions.memoryId', 'memories.id', 'mention by a missing memory'],
  ['mentions.entityId', 'entities.id', 'mention of a missing entity'],
  ['entityNames.entityId', 'entities.id', 'name of a missing entity'],
];

/** Every memory is a legal run of changes, and every decision was written whole, and once. */
export async function* verifyChains(binding: Binding): Faults {
  yield* brokenReferences(binding, REFERENCES);
  yield* verifyChanges(binding);
  yield* verifyDecisions(binding);
}

/** Erasure may take changes out of a chain, so a gap in their numbers is no fault. */
async function* verifyChanges(binding: Binding): Faults {
  for await (const page of pages(binding, 'memories', 'id')) {
    const changesOf = await rowsOf(binding, page, 'changes', 'memoryId', 'number');
    for (const changes of page.map(changesOf)) {
      for (const [index, { id, statement }] of changes.entries()) {
        if (changes[index - 1]?.state === 'retracted') yield { problem: 'change after a retraction', id };
        if (!statementSchema.safeParse(JSON.parse(statement)).success)
          yield { problem: 'invalid statement', id };
      }
    }
  }
}

async function* verifyDecisions(binding: Binding): Faults {
  for await (const page of pages(binding, 'candidates', 'id')) {
    const waiting = await rowsOf(binding, page, 'pendingCandidates', 'candidateId');
    const resolutions = await rowsOf(binding, page, 'resolutions', 'candidateId');
    for (const candidate of page) {
      const states = waiting(candidate).length + resolutions(candidate).length;
      if (states === 0) yield { problem: 'candidate that is neither waiting nor decided', id: candidate.id };
      if (states > 1) yield { problem: 'decided candidate that still waits', id: candidate.id };
    }

    const written = page
      .flatMap(resolutions)
      .map(({ receipt }): Receipt => JSON.parse(receipt))
      .filter(({ action }) => action === 'applied')
      .flatMap(({ candidateId, affected }) =>
        affected.map(({ changeId }) => ({ id: changeId, candidateId })),
      );
    if (written.length === 0) continue;
    const changes = await rowsOf(binding, written, 'changes', 'id');
    for (const change of written) {
      if (changes(change).length === 0)
        yield { problem: 'decision without its change', id: change.candidateId };
    }
  }

  const twice = await binding.database
    .selectFrom('changes')
    .select('candidateId')
    .where('subject', '=', binding.subject)
    .where('candidateId', 'is not', null)
    .groupBy('candidateId')
    .having(({ fn }) => fn.count('memoryId').distinct(), '>', 1)
    .$narrowType<{ candidateId: string }>()
    .execute();
  for (const { candidateId } of twice) yield { problem: 'candidate that was applied twice', id: candidateId };
}
