import { SedimentError } from '../memory/errors.js';
import type { AffectedMemory, Candidate } from '../memory/records/candidate.js';
import type { ChangeRef } from '../memory/records/memory.js';
import type { Registry } from '../memory/records/predicate.js';
import { nameKey, type Statement } from '../memory/records/statement.js';
import { changesOnlyValue } from '../memory/rules/comparison.js';
import { type Grounds, ungrounded } from '../memory/rules/grounding.js';
import {
  basisOf,
  isAdviceToReader,
  isDrafted,
  isExtractedFromMachine,
  needsUsersWord,
} from '../memory/rules/trust.js';
import { cleanText } from '../memory/text/clean-text.js';
import { type Basis, type Intent, type State, stateAfter } from '../memory/vocabulary.js';
import type { EpisodeRow } from '../storage/tables.js';
import type { ApplyDecision, DecisionRequest, Placement } from './decision.js';
import { type MemoryRecord, noSuchMemory } from './records.js';
import { protectStated, type Rivals, readRivals } from './rivals.js';
import { completeDraft } from './staging.js';
import type { UnitOfWork } from './unit-of-work.js';

/** A change as it would be written. */
export interface ChangePlan {
  candidate: Candidate;
  operation: Extract<AffectedMemory['operation'], 'create' | Intent>;
  /** The memory that changes; none when one is created. */
  target?: MemoryRecord;
  statement: Statement;
  state: State;
  basis: Basis;
  changeReason: string;
  derivedFrom: ChangeRef[];
  sources: MemoryRecord[];
  rivals: Rivals;
  registry: Registry;
  placement: Placement | undefined;
}

/** Works out what a decision would write, checking it against the proposal, the head and the allowed transitions. */
export async function planChange(
  unit: UnitOfWork,
  candidate: Candidate,
  decision: ApplyDecision,
  placement: Placement | undefined,
): Promise<ChangePlan> {
  checkProposal(candidate, decision);
  const target = await readTarget(unit, candidate, decision);
  const operation = target ? (candidate.proposal?.intent ?? 'revise') : 'create';
  const state = target && operation !== 'create' ? stateAfter(operation, target.head.state) : 'active';
  if ((decision.memory.state ?? state) !== state) {
    const hint = candidate.proposal ? '' : ' Only a proposal changes the state.';
    throw new SedimentError(
      'invalid_state_transition',
      `The state must be "${state}" for ${operation}.${hint}`,
    );
  }

  // A change of state keeps the memory's statement, basis and sources.
  const kept = operation === 'create' || operation === 'revise' ? undefined : target?.head;
  const registry = await unit.registry();
  const statement = reworded(kept?.statement ?? inheriting(candidate, target), decision, registry);
  const named = [
    ...(kept?.derivedFrom ?? candidate.derivedFrom),
    ...(decision.memory.derivedFrom ?? []),
    ...(placement?.restates && !target ? [placement.restates] : []),
  ];
  const derivedFrom = [...new Map(named.map((ref) => [`${ref.memoryId} ${ref.changeId}`, ref])).values()];

  return {
    candidate,
    operation,
    target,
    statement,
    state,
    basis: kept?.basis ?? basisOf(candidate),
    changeReason: cleanText(decision.memory.changeReason),
    derivedFrom,
    // The existing sources are read without a scope check, since they may have been moved.
    sources: [
      ...(await unit.records((kept?.derivedFrom ?? []).map(({ memoryId }) => memoryId))),
      ...(await readExactChanges(unit, derivedFrom.slice(kept?.derivedFrom.length), candidate.scope)),
    ],
    rivals: await readRivals(unit, candidate, kept ? undefined : placement, target),
    registry,
    placement,
  };
}

/** The memories behind some references, each of which must name a real change within the scope. */
export async function readExactChanges(
  unit: UnitOfWork,
  refs: ChangeRef[],
  scope: string,
): Promise<MemoryRecord[]> {
  const records = await unit.records(refs.map(({ memoryId }) => memoryId));
  return refs.map(({ memoryId, changeId }) => {
    const record = records.find(({ row }) => row.id === memoryId && row.scope === scope);
    if (record?.changes.some(({ id }) => id === changeId)) return record;
    throw new SedimentError(
      'not_found',
      `Scope "${scope}" has no change ${JSON.stringify(changeId)} of ${JSON.stringify(memoryId)}.`,
    );
  });
}

function checkProposal({ proposal }: Candidate, { target, memory }: ApplyDecision): void {
  if (!proposal) return;
  const sameTarget =
    target.kind === 'revise' &&
    target.memoryId === proposal.memoryId &&
    target.expectedChangeId === proposal.expectedChangeId;
  if (!sameTarget) {
    throw new SedimentError(
      'candidate_decision_conflict',
      `The proposal fixes the target: revise ${proposal.memoryId} at ${proposal.expectedChangeId}.`,
    );
  }
  if (memory.changeReason !== proposal.changeReason) {
    throw new SedimentError(
      'candidate_decision_conflict',
      "The change's reason must be exactly the proposal's.",
    );
  }
}

async function readTarget(
  unit: UnitOfWork,
  { scope }: Candidate,
  { target }: ApplyDecision,
): Promise<MemoryRecord | undefined> {
  if (target.kind === 'create') return undefined;
  const record = await unit.visibleRecord(target.memoryId);
  if (!record) throw noSuchMemory(target.memoryId);
  if (record.row.scope !== scope) {
    throw new SedimentError(
      'invalid_input',
      `Memory ${target.memoryId} is in another scope than the candidate.`,
    );
  }
  if (record.head.id !== target.expectedChangeId) {
    throw new SedimentError(
      'change_conflict',
      `Memory ${target.memoryId} is at ${record.head.id}, not ${target.expectedChangeId}.`,
    );
  }
  return record;
}

/**
 * A revision inherits the target's attribute, unless it has its own predicate or is a correction of more than the
 * value.
 */
function inheriting({ draft, proposal }: Candidate, target: MemoryRecord | undefined): Statement {
  if (!target || draft.predicate !== undefined) return draft;
  const old = target.head.statement;
  const { entity, predicate, cardinality } = old;
  if (!proposal || changesOnlyValue(old, draft.claim))
    return { ...draft, entity: draft.entity ?? entity, predicate, cardinality };
  const isStillNamed = entity !== undefined && nameKey(draft.claim).includes(nameKey(entity));
  return { ...draft, entity: draft.entity ?? (isStillNamed ? entity : undefined) };
}

export function reworded(statement: Statement, { memory }: ApplyDecision, registry: Registry): Statement {
  const {
    kind = statement.kind,
    claim = statement.claim,
    body = statement.body,
    whyUseful = statement.whyUseful,
  } = memory;
  const stillNamed = (text: string): boolean =>
    claim === statement.claim || claim.toLowerCase().includes(text.toLowerCase());
  const value = statement.value !== undefined && stillNamed(statement.value) ? statement.value : undefined;
  const mentions = statement.mentions.filter(({ name }) => stillNamed(name));
  return completeDraft({ ...statement, kind, claim, body, whyUseful, value, mentions }, registry);
}

/** A claim may use a name from this many characters around its quote, since the quote often has only a pronoun. */
const CONTEXT_CHARACTERS = 1_000;

/**
 * Checks a planned change against its evidence, the trust rules and the registry. A person can overrule `needs_review`.
 */
export async function checkChange(
  unit: UnitOfWork,
  plan: ChangePlan,
  request: DecisionRequest,
): Promise<void> {
  const { candidate, statement, basis } = plan;
  const episodes = await citedEpisodes(unit, candidate);
  if (isExtractedFromMachine(candidate.producer, basis) && needsUsersWord(statement, await unit.people())) {
    throw new SedimentError(
      'untrusted_source',
      `Only a person's own words can make this ${statement.kind}; its evidence is from an assistant, a tool or a prompt.`,
    );
  }
  protectStated(candidate, request.decider, plan);
  if (request.decider === 'person') return;

  if (isAdviceToReader(candidate, statement))
    throw new SedimentError(
      'needs_review',
      'Its note says "you", which may be any reader and not the assistant.',
    );

  if (isDrafted(candidate)) checkRegistry(plan);
  // Extraction has already checked its own claims, so check only the text that upkeep or a decider wrote.
  const { draft } = candidate;
  const written = [
    ...(candidate.producer === 'upkeep' || statement.claim !== draft.claim ? [statement.claim] : []),
    ...(statement.body !== undefined && statement.body !== draft.body ? [asProse(statement.body)] : []),
  ];
  const grounds = groundsOf(plan, episodes);
  const missing = written.flatMap((text) => ungrounded(text, grounds, { names: !request.translated }));
  if (missing.length > 0) {
    throw new SedimentError(
      'needs_review',
      `The evidence doesn't mention ${[...new Set(missing)].map((item) => `"${item}"`).join(', ')}.`,
    );
  }
}

/** The cited episodes. Throws if one has been edited, or no longer has the quoted text. */
export async function citedEpisodes(unit: UnitOfWork, { evidence }: Candidate): Promise<EpisodeRow[]> {
  const episodes = await unit.episodes.getAll(evidence.map(({ episodeId }) => episodeId));
  return evidence.map(({ episodeId, start, end, quote }) => {
    const episode = episodes.find(({ id }) => id === episodeId);
    if (episode?.withdrawnAt === null && episode.text.slice(start, end) === quote) return episode;
    throw new SedimentError('invalid_evidence', `Episode ${episodeId} has been edited since it was cited.`);
  });
}

function checkRegistry({
  statement: { kind, predicate, validAt, objectEntity },
  registry,
}: ChangePlan): void {
  const registered = registry(predicate);
  if (registered?.temporal && validAt === undefined) {
    throw new SedimentError(
      'invalid_input',
      `"${predicate}" is temporal, so it needs the time at which it was true.`,
    );
  }
  if (objectEntity !== undefined && kind !== 'relation' && !registered?.edge) {
    throw new SedimentError(
      'invalid_input',
      `"${predicate}" is no edge, so it can't point to another entity.`,
    );
  }
}

function groundsOf({ candidate, target, sources, rivals }: ChangePlan, episodes: EpisodeRow[]): Grounds {
  const followed = rivals.supersedes.filter(({ row }) => candidate.follows.includes(row.id));
  const related = [...(target ? [target] : []), ...sources, ...followed];
  const texts = [
    ...candidate.evidence.map(
      ({ start, end }, index) =>
        episodes[index]?.text.slice(Math.max(0, start - CONTEXT_CHARACTERS), end + CONTEXT_CHARACTERS) ?? '',
    ),
    ...episodes.map(({ speaker }) => speaker ?? ''),
    ...related.flatMap(({ head: { statement } }) => [statement.claim, statement.body ?? '']),
    // An insight or a summary may count its sources.
    ...sources.map((_, index) => String(index + 1)),
  ];
  const saidAt = [
    ...episodes.map(({ at }) => at),
    ...sources.map(({ head }) => head.statement.validAt),
  ].flatMap((at) => at ?? []);
  return { texts, saidAt };
}

/**
 * Turns each Markdown line into a sentence, so that list numbers and initial capitals aren't taken for facts and names.
 */
function asProse(markdown: string): string {
  return markdown.replace(/^[ \t#>*+-]*(?:\d+[.)] )?/gm, '. ').replaceAll('*', '');
}
