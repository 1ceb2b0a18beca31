import { type ErrorCode, hasCode, SedimentError } from '../memory/errors.js';
import { parseInput } from '../memory/parse-input.js';
import { type Candidate, hasNewWords, type NewCandidate, type Span } from '../memory/records/candidate.js';
import { predicateKey, type Registry } from '../memory/records/predicate.js';
import { type Draft, type Statement, statementSchema } from '../memory/records/statement.js';
import { cleanText } from '../memory/text/clean-text.js';
import { toIso } from '../memory/time.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import type { EpisodeRow } from '../storage/tables.js';
import { type Binding, ensureSubject, nowMs, writeScope } from './binding.js';
import { targetsOf } from './candidates.js';
import { toEvidence } from './citations.js';
import { newId } from './keys.js';
import { noSuchMemory } from './records.js';
import { type UnitOfWork, withUnit } from './unit-of-work.js';
import { markDue } from './work/queue.js';

/** Errors that reject one draft, and don't stop the others. */
const REFUSALS: ErrorCode[] = ['invalid_input', 'limit_exceeded', 'invalid_evidence', 'not_found'];

/** Stores a draft with its evidence, to await a decision. The quotes are read from the episodes here. */
export async function stageCandidate(binding: Binding, staged: NewCandidate): Promise<Candidate> {
  return (await stageCandidates(binding, [staged])).map(unlessRefused)[0] as Candidate;
}

export function unlessRefused(staged: Candidate | SedimentError): Candidate {
  if (staged instanceof SedimentError) throw staged;
  return staged;
}

/** Stages many drafts, with one statement for each table. The result has an error in place of each rejected draft. */
export function stageCandidates(
  binding: Binding,
  drafts: NewCandidate[],
): Promise<(Candidate | SedimentError)[]> {
  return withUnit(binding, async (unit) => {
    await unit.episodes.getAll(drafts.flatMap(({ evidence }) => evidence.map(({ episodeId }) => episodeId)));
    const results: (Candidate | SedimentError)[] = [];
    for (const draft of drafts) {
      await shareEventLoop();
      results.push(
        await stage(unit, draft).catch((error) =>
          hasCode(error, ...REFUSALS) ? error : Promise.reject(error),
        ),
      );
    }
    const staged = results.flatMap((result) => (result instanceof SedimentError ? [] : result));
    if (staged.length > 0) await ensureSubject(unit.binding);
    if (staged.some(({ status }) => status === 'pending')) await markDue(unit.binding);
    return results;
  });
}

async function stage(unit: UnitOfWork, staged: NewCandidate): Promise<Candidate> {
  const { binding } = unit;
  const { subject } = binding;
  const { producer, proposal = null, follows = [], confirms = null, derivedFrom = [], hold = null } = staged;
  if (staged.evidence.every(({ context }) => context) && hasNewWords(staged)) {
    throw new SedimentError('invalid_evidence', 'A candidate needs evidence.');
  }
  const episodes = await unit.episodes.getAll(staged.evidence.map(({ episodeId }) => episodeId));
  const evidence = staged.evidence.map((span) => quote(span, episodes));
  const draft = completeDraft(staged.draft, await unit.registry());
  const target = await unit.visibleRecord(proposal?.memoryId);
  if (proposal && !target) throw noSuchMemory(proposal.memoryId);
  const scope = target?.row.scope ?? staged.scope ?? scopeOf(draft, episodes[0]) ?? writeScope(binding);

  const [id, createdAt, status] = [newId('c'), nowMs(binding), hold === null ? 'pending' : 'held'] as const;
  const content = {
    draft,
    proposal: proposal && { ...proposal, changeReason: cleanText(proposal.changeReason) },
    follows,
    confirms,
    ...(staged.refines && { refines: staged.refines }),
    derivedFrom,
  };
  const owner = { subject, candidateId: id };
  unit.insert('candidates', [{ subject, id, scope, producer, createdAt, content: JSON.stringify(content) }]);
  unit.insert(
    'candidateEvidence',
    evidence.map(({ episodeId, start, end, quote, context }, ordinal) => ({
      ...owner,
      ordinal,
      episodeId,
      spanStart: start,
      spanEnd: end,
      quote,
      context: context ? 1 : 0,
    })),
  );
  unit.insert(
    'candidateTargets',
    targetsOf({ producer, ...content }).map((memoryId) => ({ ...owner, memoryId })),
  );
  unit.insert('pendingCandidates', [{ ...owner, status, reason: hold }]);
  if (status === 'held') unit.appendToFeed({ type: 'held', scope, candidateId: id });
  return { id, scope, producer, ...content, evidence, status, holdReason: hold, createdAt: toIso(createdAt) };
}

/** Validates a draft, gives its predicate the registered name and defaults, and cleans what a model may have written. */
export function completeDraft(draft: Draft, registry: Registry): Statement {
  const registered = registry(draft.predicate);
  const completed = {
    ...draft,
    predicate: registered?.name ?? (predicateKey(draft.predicate ?? '') || undefined),
    cardinality: draft.cardinality ?? registered?.cardinality,
    permanence: draft.permanence ?? registered?.permanence,
  };
  const cleaned = JSON.stringify(completed, (_key, value) =>
    typeof value === 'string' ? cleanText(value) : value,
  );
  return parseInput(statementSchema, JSON.parse(cleaned), 'memory');
}

function quote(
  { episodeId, start, end, context = false }: Span,
  episodes: EpisodeRow[],
): Candidate['evidence'][number] {
  const episode = episodes.find(({ id }) => id === episodeId);
  if (!episode || episode.withdrawnAt !== null) {
    throw new SedimentError('invalid_evidence', `There is no episode ${JSON.stringify(episodeId)} to cite.`);
  }
  const text = episode.text.slice(start, end);
  if (start < 0 || text.length !== end - start || text.trim() === '' || !text.isWellFormed()) {
    throw new SedimentError('invalid_evidence', `Episode ${episodeId} has no words from ${start} to ${end}.`);
  }
  return toEvidence({ ...episode, episodeId, spanStart: start, spanEnd: end, quote: text }, context);
}

function scopeOf(draft: Statement, episode: EpisodeRow | undefined): string | undefined {
  return draft.personal && episode?.sharePersonal ? GLOBAL_SCOPE : episode?.scope;
}

/**
 * Keeps an undecided candidate out of later batches: `held` until a person reviews it, or `stale` until it is reread.
 */
export function setAside(
  binding: Binding,
  candidateId: string,
  status: 'held' | 'stale',
  reason: string,
): Promise<void> {
  return withUnit(binding, (unit) => setAsideInUnit(unit, candidateId, status, reason));
}

export async function setAsideInUnit(
  unit: UnitOfWork,
  candidateId: string,
  status: 'held' | 'stale',
  reason: string,
): Promise<void> {
  const candidate = await unit.candidates.get(candidateId);
  if (!candidate || candidate.status === 'resolved') return;
  if (status === 'held' && candidate.status !== 'held')
    unit.appendToFeed({ type: 'held', scope: candidate.scope, candidateId });
  unit.setStatus(candidate, status, reason);
}
