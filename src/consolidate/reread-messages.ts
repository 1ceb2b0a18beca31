import { applyCandidate } from '../ledger/apply-candidate.js';
import { asOwner } from '../ledger/binding.js';
import type { Citation } from '../ledger/citations.js';
import { proposedDecision } from '../ledger/decision.js';
import type { MemoryRecord } from '../ledger/records.js';
import { stageCandidate } from '../ledger/staging.js';
import { acquireLease, type Lease } from '../ledger/work/lease.js';
import {
  clearPosition,
  countEpisodesAfter,
  nextToReread,
  readEarlierReading,
  readPosition,
  savePosition,
} from '../ledger/work/rereads.js';
import { hasCode, throwIfAborted } from '../memory/errors.js';
import type { NewCandidate } from '../memory/records/candidate.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { RereadReport } from '../memory/reports/status.js';
import { isDenial } from '../memory/text/modality.js';
import { contentStems, overlap } from '../memory/text/spans.js';
import type { Batch, Extraction } from '../roles.js';
import type { Workspace } from '../workspace.js';
import { consolidate, decidePending } from './consolidate.js';
import { completeBatch, readBatch } from './extraction/batch.js';
import { Tally } from './tally.js';

const CHANGES_LISTED = 1_000;

/** What a new reading of some episodes changes. */
interface Plan {
  kept: number;
  retired: MemoryRecord[];
  added: NewCandidate[];
  /** Candidates that repeat a memory. They are staged too, so that a replacement which the old engine missed is found now. */
  repeated: NewCandidate[];
}

/** Reads a subject's messages again with the present engine, and retires what only an earlier one would keep. */
export async function rereadMessages(
  scoped: Workspace,
  { dryRun = false, ...options }: LongRunning & { dryRun?: boolean },
): Promise<RereadReport> {
  const workspace = asOwner(scoped);
  const { engine } = workspace;
  const lease = dryRun ? undefined : await acquireLease(workspace, options.signal);
  const tally = new Tally();
  const report: RereadReport = {
    dryRun,
    resumed: false,
    episodes: 0,
    kept: 0,
    retired: 0,
    added: 0,
    changes: [],
    notices: [],
  };
  try {
    let after = (await readPosition(workspace, engine.name)) ?? '';
    report.resumed = after !== '';
    const progress = { step: 'extract' as const, done: 0, total: await countEpisodesAfter(workspace, after) };
    for (let tokens = engine.batchTokens; ; ) {
      throwIfAborted(options.signal);
      const next = await nextToReread(workspace, after, tokens);
      if (!next) break;
      try {
        const inScope = { ...workspace, scope: next.scope };
        const batch = { ...(await readBatch(inScope, next.episodeIds)), isReread: true };
        const extraction = await engine.extract(inScope, batch, options);
        const plan = lease
          ? await apply(inScope, lease, { batch, extraction, last: next.last }, tally)
          : await planOf(workspace, batch, extraction);
        // Some of the text was erased while it was being read.
        if (!plan) continue;
        tally.note(extraction.notices);
        count(report, batch, plan);
      } catch (error) {
        if (!hasCode(error, 'model_truncated') || next.episodeIds.length < 2) throw error;
        tokens /= 2;
        continue;
      }
      if (lease) await decidePending(workspace, tally, options);
      [after, tokens] = [next.last, engine.batchTokens];
      progress.done += next.passed;
      options.onProgress?.({ ...progress, total: Math.max(progress.done, progress.total) });
    }
    await lease?.fenced(workspace, clearPosition);
  } finally {
    await lease?.release({ unfinished: true });
  }
  if (!dryRun) tally.note((await consolidate(workspace, options)).notices);
  return { ...report, notices: tally.summary().notices };
}

/** One transaction retires, stages and notes the position, so an interruption loses nothing and repeats nothing. */
function apply(
  inScope: Workspace,
  lease: Lease,
  { batch, extraction, last }: { batch: Batch; extraction: Extraction; last: string },
  tally: Tally,
): Promise<Plan | undefined> {
  return lease.fenced(inScope, async (workspace) => {
    const owner = asOwner(workspace);
    const plan = await planOf(owner, batch, extraction);
    const staged = new Set([...plan.added, ...plan.repeated]);
    const candidates = extraction.candidates.filter((candidate) => staged.has(candidate));
    if (!(await completeBatch(workspace, batch, { ...extraction, candidates }, tally))) return undefined;
    for (const record of plan.retired) await retire(owner, record);
    await savePosition(workspace, workspace.engine.name, last);
    return plan;
  });
}

async function planOf(
  workspace: Workspace,
  { episodes }: Batch,
  { candidates, unread = [] }: Extraction,
): Promise<Plan> {
  const read = episodes.map(({ id }) => id).filter((id) => !unread.includes(id));
  const { extracted, settled } = await readEarlierReading(workspace, read);
  const plan: Plan = { kept: 0, retired: [], added: [], repeated: [] };
  const confirmed = new Set<MemoryRecord>();
  for (const candidate of candidates) {
    const own = candidate.evidence.filter(({ context }) => !context);
    const isSettled = own.some((span) =>
      settled.some((other) => other.episodeId === span.episodeId && overlap(span, other)),
    );
    if (isSettled || !own.some(({ episodeId }) => read.includes(episodeId))) continue;
    const quoteIn = (record: MemoryRecord): Citation | undefined =>
      statedIn(record).find(({ episodeId }) => episodeId === own[0]?.episodeId);
    const same = extracted.find(
      (record) => quoteIn(record) && sayTheSame(record.head.statement.claim, candidate.draft.claim),
    );
    const quote = same && quoteIn(same);
    if (!same || !quote) plan.added.push(candidate);
    else {
      // It takes the old claim and quote, so that deciding it adds neither a memory nor evidence.
      candidate.draft = { ...candidate.draft, claim: same.head.statement.claim };
      candidate.evidence = [{ episodeId: quote.episodeId, start: quote.spanStart, end: quote.spanEnd }];
      plan.repeated.push(candidate);
      confirmed.add(same);
    }
  }
  // A memory is kept or retired with the batch that has its first evidence. If a later batch yields it again, it comes
  // back.
  for (const record of extracted) {
    if (!read.includes(statedIn(record)[0]?.episodeId ?? '')) continue;
    if (confirmed.has(record)) plan.kept++;
    else plan.retired.push(record);
  }
  return plan;
}

/** A memory's citations, other than context, oldest first. */
function statedIn({ citations }: MemoryRecord): Citation[] {
  return citations
    .filter(({ role }) => role !== 'context')
    .sort((a, b) => (a.episodeId < b.episodeId ? -1 : 1));
}

function sayTheSame(a: string, b: string): boolean {
  const [first, second] = [a, b].map((claim) => [...contentStems(claim)].join());
  return first === second && isDenial(a) === isDenial(b);
}

async function retire(workspace: Workspace, { row, head }: MemoryRecord): Promise<void> {
  const reason = `Its message was read again (engine: ${workspace.engine.name}), and no longer yields it.`;
  const candidate = await stageCandidate(workspace, {
    producer: 'extractor',
    draft: head.statement,
    evidence: [],
    proposal: { intent: 'retract', memoryId: row.id, expectedChangeId: head.id, changeReason: reason },
  });
  const decision = proposedDecision(candidate, reason);
  await applyCandidate(workspace, {
    requestId: candidate.id,
    candidateId: candidate.id,
    decider: 'policy',
    reason,
    decision,
  });
}

function count(report: RereadReport, { episodes }: Batch, { kept, retired, added }: Plan): void {
  report.episodes += episodes.length;
  report.kept += kept;
  report.retired += retired.length;
  report.added += added.length;
  const changes = [
    ...retired.map(({ row, head }) => ({
      action: 'retire' as const,
      claim: head.statement.claim,
      memoryId: row.id,
    })),
    ...added.map(({ draft }) => ({ action: 'add' as const, claim: draft.claim, memoryId: null })),
  ];
  report.changes.push(...changes.slice(0, CHANGES_LISTED - report.changes.length));
}
