import type { Candidate } from '../../memory/records/candidate.js';
import type { Moment } from '../../memory/rules/series.js';
import { endOfPeriod, parseInstant } from '../../memory/time.js';
import type { EpisodeRow, EvidenceRow } from '../../storage/tables.js';
import { nowMs } from '../binding.js';
import { toCitation } from '../records/citation.js';
import type { UnitOfWork } from '../unit-of-work.js';
import { standingSources } from './vet-change.js';

/** Attaches a candidate's quotes to a memory. `role` is that of the quotes that are more than context. */
export async function addEvidence(
  unit: UnitOfWork,
  candidate: Candidate,
  to: Pick<EvidenceRow, 'memoryId' | 'changeNumber' | 'role'>,
): Promise<void> {
  const { binding } = unit;
  const { subject } = binding;
  const byPerson = candidate.evidence.some(({ origin, context }) => origin === 'human' && !context);
  const rows = candidate.evidence.map(
    ({ episodeId, start, end, quote, origin, context }): EvidenceRow => ({
      ...to,
      ...validPeriod(candidate),
      // Beside a person's words, an assistant's retelling supports nothing.
      role: context || (byPerson && origin !== 'human') ? 'context' : to.role,
      subject,
      episodeId,
      spanStart: start,
      spanEnd: end,
      quote,
      candidateId: candidate.id,
      recordedAt: nowMs(binding),
    }),
  );
  const episodes = await standingSources(unit, candidate);
  unit.insert('evidence', rows);
  unit.addCitations(
    to.memoryId,
    rows.map((row, index) => toCitation(row, episodes[index] as EpisodeRow)),
  );
}

function validPeriod({ draft: { validAt, precision } }: Candidate): Pick<Moment, 'validStart' | 'validEnd'> {
  const start = validAt === undefined ? undefined : parseInstant(validAt);
  if (!start || validAt === undefined) return { validStart: null, validEnd: null };
  const isDateOnly = validAt.length <= 'YYYY-MM-DD'.length;
  return {
    validStart: start.ms,
    validEnd: endOfPeriod(start, precision ?? (isDateOnly ? 'day' : 'time')),
  };
}
