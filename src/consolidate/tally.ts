import type { Outcome } from '../memory/records/candidate.js';
import type { ConsolidationReport } from '../memory/reports/status.js';

const REASONS_REPORTED = 50;

type Counts = Pick<
  ConsolidationReport,
  'episodes' | 'applied' | 'duplicates' | 'held' | 'rejected' | 'embedded'
>;

/** Gathers the counts, reasons and notices of one consolidation, for its report. */
export class Tally {
  readonly counts: Counts = { episodes: 0, applied: 0, duplicates: 0, held: 0, rejected: 0, embedded: 0 };
  readonly #reasons = new Map<string, number>();
  readonly #notices = new Set<string>();

  count({ action, reason }: Pick<Outcome, 'action' | 'reason'>): void {
    if (action === 'applied') this.counts.applied += 1;
    else if (action === 'duplicate' || action === 'already_covered') this.counts.duplicates += 1;
    else {
      this.counts[action === 'held' ? 'held' : 'rejected'] += 1;
      this.#reasons.set(reason, (this.#reasons.get(reason) ?? 0) + 1);
    }
  }

  note(notices: string[]): void {
    for (const notice of notices) this.#notices.add(notice);
  }

  summary(): Counts & Pick<ConsolidationReport, 'reasons' | 'notices'> {
    const reasons = [...this.#reasons]
      .map(([reason, count]) => ({ reason, count }))
      .sort((a, b) => b.count - a.count);
    return { ...this.counts, reasons: reasons.slice(0, REASONS_REPORTED), notices: [...this.#notices] };
  }
}
