import { SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { Candidate, NewCandidate, Span } from '../../memory/records/candidate.js';
import { predicateKey, type Registry } from '../../memory/records/predicate.js';
import { type Draft, type Statement, statementSchema } from '../../memory/records/statement.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { toIso } from '../../memory/time.js';
import { GLOBAL_SCOPE } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { asOwner, type Binding, ensureSubject, nowMs, transact, writeScope } from '../binding.js';
import { loadEpisodeRows } from '../episodes/read-episodes.js';
import { appendToFeed } from '../feed/write-feed.js';
import { newId } from '../new-id.js';
import { loadRegistry } from '../predicates.js';
import { toEvidence } from '../records/citation.js';
import { requireRecord } from '../records/read-records.js';
import { markDue } from '../work/queue.js';
import { saveTargets, targetsOf } from './targets.js';

/** Stores a draft with its evidence, to await a decision. The quotes are read from the episodes here. */
export function stageCandidate(binding: Binding, staged: NewCandidate): Promise<Candidate> {
  return transact(binding, async (binding) => {
    const { database, subject } = binding;
    const {
      producer,
      proposal = null,
      follows = [],
      confirms = null,
      derivedFrom = [],
      hold = null,
    } = staged;
    if (staged.evidence.every(({ context }) => context) && (proposal?.intent ?? 'revise') === 'revise') {
      throw new SedimentError('invalid_evidence', 'A candidate needs evidence.');
    }
    const episodes = await loadEpisodeRows(
      asOwner(binding),
      staged.evidence.map(({ episodeId }) => episodeId),
    );
    const evidence = staged.evidence.map((span) => quote(span, episodes));
    const draft = completeDraft(staged.draft, await loadRegistry(binding));
    const target = proposal && (await requireRecord(binding, proposal.memoryId));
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
    await ensureSubject(binding);
    await database
      .insertInto('candidates')
      .values({ subject, id, scope, producer, createdAt, content: JSON.stringify(content) })
      .execute();
    const rows = evidence.map(({ episodeId, start, end, quote, context }, ordinal) => ({
      subject,
      candidateId: id,
      ordinal,
      episodeId,
      spanStart: start,
      spanEnd: end,
      quote,
      context: context ? (1 as const) : (0 as const),
    }));
    await inChunks(rows, (chunk) => database.insertInto('candidateEvidence').values(chunk));
    await saveTargets(binding, id, targetsOf({ producer, ...content }));
    await database
      .insertInto('pendingCandidates')
      .values({ subject, candidateId: id, status, reason: hold })
      .execute();
    if (status === 'pending') await markDue(binding);
    else await appendToFeed(binding, [{ type: 'held', scope, candidateId: id }]);
    return {
      id,
      scope,
      producer,
      ...content,
      evidence,
      status,
      holdReason: hold,
      createdAt: toIso(createdAt),
    };
  });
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
