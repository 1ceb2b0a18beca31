import { findDates, withoutDates } from '../english/dates.js';
import type { Binding } from '../ledger/binding.js';
import type { Placement } from '../ledger/decision.js';
import { attributeKeyOf, claimKeyOf } from '../ledger/keys.js';
import { isCurrent, type MemoryRecord } from '../ledger/records.js';
import type { UnitOfWork } from '../ledger/unit-of-work.js';
import type { Candidate } from '../memory/records/candidate.js';
import type { Registry } from '../memory/records/predicate.js';
import { CORRECTION_TAG, type Statement, wholeNames } from '../memory/records/statement.js';
import {
  areAboutDifferentSpeakers,
  areBothEvents,
  byRegistry,
  type Comparison,
  isAnotherOccasion,
} from '../memory/rules/comparison.js';
import { ungrounded } from '../memory/rules/grounding.js';
import { toIso, toMs } from '../memory/time.js';
import type { Item } from '../roles.js';
import { topicTerms } from '../storage/search/words.js';

/** The stored memories that a candidate might repeat or replace. */
export interface Shortlist {
  /** Likeliest first. */
  records: MemoryRecord[];
  /** The ids of those that are near in meaning, whatever their words. */
  near: Set<string>;
}

/**
 * How many shortlisted memories are compared, since each costs a run of a model. Past values are included, so that a
 * return to one, or an older value that arrives late, joins its series.
 */
const NOMINATED = { current: 3, afterChange: 5, past: 2 };

/** The verdict for a value of the same attribute that wasn't compared. The predicate's rules may still override it. */
const NOT_COMPARED: Comparison = { verdict: 'consistent', confidence: 0 };

type Verdict = Comparison['verdict'];
type DatedStatement = Item & { statement: Statement };

/** A memory and the candidate, in the order in which they were said. */
export interface MemoryPair {
  record: MemoryRecord;
  earlier: DatedStatement;
  later: DatedStatement;
}

/** Compares each pair. The result is undefined for one that would need a model while the write lock is held. */
type Compare = (pairs: MemoryPair[]) => Promise<(Comparison | undefined)[]>;

/** Works out which of the shortlisted memories a candidate repeats, replaces or contradicts. */
export async function placeAmong(
  unit: UnitOfWork,
  candidate: Candidate,
  shortlisted: Shortlist,
  compare: Compare,
): Promise<Placement> {
  const { draft, proposal } = candidate;
  const records = shortlisted.records.filter(
    ({ row }) => row.id !== (proposal?.memoryId ?? candidate.refines),
  );
  const registry = await unit.registry();
  const names = await unit.entities.mainNames([draft, ...records.map(({ head }) => head.statement)]);

  const verdicts = new Map(records.map((record) => [record, verdictByRule(candidate, record, registry)]));
  const pairs = records
    .filter((record) => verdicts.get(record) === undefined)
    .flatMap((record) => pairsOf(unit.binding, candidate, record, names))
    .filter(({ earlier, later }) => !areAboutDifferentSpeakers(earlier, later));
  // A claim that announces a change ("I quit") may share no word with what it replaces, so every pair stays.
  const related = pairs.filter(
    (pair) =>
      draft.marksChange ||
      shortlisted.near.has(pair.record.row.id) ||
      sharesAttribute(pair.record, draft) ||
      sharesTopic(pair),
  );
  const nominated = nominate(related, draft);
  const comparisons = await compare(nominated);
  for (const pair of pairs) {
    const comparison = comparisons[nominated.indexOf(pair)];
    if (!comparison && !sharesAttribute(pair.record, draft)) continue;
    const verdict = constrainVerdict(comparison ?? NOT_COMPARED, pair, draft, registry);
    if (verdict !== 'consistent') verdicts.set(pair.record, verdicts.get(pair.record) ?? verdict);
  }

  const placement: Placement = { supersedes: [], contradicts: [] };
  for (const [{ row, head }, verdict] of verdicts) {
    const ref = { memoryId: row.id, changeId: head.id };
    if (verdict === 'supersedes' || verdict === 'contradicts') placement[verdict].push(row.id);
    else if (verdict === 'duplicate' && head.state === 'retracted') placement.restates ??= ref;
    else if (verdict === 'duplicate' && !candidate.follows.includes(row.id)) placement.repeats ??= ref;
  }
  return placement;
}

function isTemporal(registry: Registry, ...statements: Statement[]): boolean {
  return statements.some(({ predicate }) => registry(predicate)?.temporal);
}

/** The verdicts that need no model. */
function verdictByRule(
  { draft, producer, evidence }: Candidate,
  { row, head, moments }: MemoryRecord,
  registry: Registry,
): Verdict | undefined {
  const temporal = isTemporal(registry, draft, head.statement);
  if (temporal && draft.validAt?.slice(0, 10) !== head.statement.validAt?.slice(0, 10)) return 'consistent';
  if (row.claimKey === claimKeyOf(draft.claim))
    return row.stale || isAnotherOccasion(draft, head.statement) ? 'consistent' : 'duplicate';
  // An event such as a move neither repeats nor replaces a single-valued attribute such as a home.
  if (temporal && registry(draft.predicate)?.cardinality === 'one') return 'consistent';
  if (producer === 'upkeep' || head.basis === 'derived') return 'consistent';
  // Statements from one message don't replace each other, unless one announces a change.
  const isSameMessage =
    moments.length > 0 && moments.every(({ episodeId }) => episodeId === evidence[0]?.episodeId);
  return isSameMessage && !draft.marksChange ? 'consistent' : undefined;
}

/** Pairs are ordered by when they were said, and not by when they were stored. A memory that was said both before and after is tried both ways. */
function pairsOf(
  { clock }: Binding,
  { draft, evidence }: Candidate,
  record: MemoryRecord,
  names: Map<string, string>,
): MemoryPair[] {
  const dated = (id: string, written: Statement, saidAt: number, speaker?: string | null): DatedStatement => {
    const statement = underMainNames(written, names);
    return {
      id,
      text: statement.claim,
      date: toIso(saidAt),
      statement,
      speaker: speaker ? (names.get(speaker) ?? speaker) : undefined,
    };
  };
  const saidAt = toMs(evidence[0]?.at ?? undefined) ?? clock().getTime();
  const fresh = dated('f1', draft, saidAt, evidence[0]?.speaker);
  const speaker = record.citations.find(({ role }) => role !== 'context')?.speaker;
  const times = record.moments.map((moment) => moment.saidAt ?? moment.recordedAt);
  const [before, after] = [times.findLast((time) => time <= saidAt), times.find((time) => time > saidAt)];
  return [
    ...(before === undefined
      ? []
      : [{ record, earlier: dated('f2', record.head.statement, before, speaker), later: fresh }]),
    ...(after === undefined
      ? []
      : [{ record, earlier: fresh, later: dated('f2', record.head.statement, after, speaker) }]),
  ];
}

/** The pairs that are worth comparing. A claim that announces a change gets more of them, to find what it changes. */
function nominate(pairs: MemoryPair[], { marksChange }: Statement): MemoryPair[] {
  const records = [...new Set(pairs.map(({ record }) => record))];
  const chosen = new Set([
    ...records
      .filter((record) => isCurrent(record))
      .slice(0, marksChange ? NOMINATED.afterChange : NOMINATED.current),
    ...records.filter((record) => !isCurrent(record)).slice(0, NOMINATED.past),
  ]);
  return pairs.filter(({ record }) => chosen.has(record));
}

/** Whether two claims share a word, other than a date or the name of a speaker or of one of `others`. */
function sharesTopic({ earlier, later }: MemoryPair, others: (string | undefined)[] = []): boolean {
  const people = new Set(
    topicTerms(['user team assistant', earlier.speaker, later.speaker, ...others].join(' ')),
  );
  const said = new Set(topicTerms(withoutDates(later.text, findDates(later.text))));
  return topicTerms(earlier.text).some((term) => said.has(term) && !people.has(term));
}

/**
 * Whether the later claim is on another topic, where that means that it can't end the earlier one. A lifelong
 * constraint, such as an allergy, isn't ended by other news of the same people. And a value of a registered attribute,
 * such as a new home, doesn't end an unrelated claim that has no such attribute.
 */
function isOffTopic(pair: MemoryPair, registry: Registry): boolean {
  const [was, now] = [pair.earlier.statement, pair.later.statement];
  if (was.kind === 'constraint' && was.permanence === 'permanent' && !now.tags?.includes(CORRECTION_TAG)) {
    const people = [...was.mentions, ...now.mentions].filter(({ type }) => type === 'person');
    return !sharesTopic(pair, [was.entity, ...people.map(({ name }) => name)]);
  }
  return registry(now.predicate) !== undefined && registry(was.predicate) === undefined && !sharesTopic(pair);
}

function sharesAttribute({ row }: MemoryRecord, draft: Statement): boolean {
  return row.attributeKey !== null && row.attributeKey === attributeKeyOf(draft);
}

/** A model's verdict, overridden where the predicates, kinds or details of the two claims rule it out. */
function constrainVerdict(
  comparison: Comparison,
  pair: MemoryPair,
  draft: Statement,
  registry: Registry,
): Verdict {
  const { record, earlier, later } = pair;
  const { verdict } = byRegistry(comparison, earlier.statement, later.statement, registry);
  if (verdict !== 'duplicate') {
    const coexist =
      isTemporal(registry, draft, record.head.statement) ||
      isOffTopic(pair, registry) ||
      areBothEvents(earlier.statement, later.statement);
    return coexist ? 'consistent' : verdict;
  }
  // A duplicate's claim is thrown away, so a claim that adds a name or a number must not count as one.
  const [fresh, known] = earlier.id === 'f1' ? [earlier, later] : [later, earlier];
  const addsDetail = ungrounded(fresh.text, { texts: [known.text], saidAt: [] }).length > 0;
  return addsDetail || isAnotherOccasion(draft, record.head.statement) ? 'consistent' : verdict;
}

/** A statement with every alias replaced by the name that its entity goes by. */
function underMainNames(statement: Statement, names: Map<string, string>): Statement {
  const aliases = statement.mentions.map(({ name }) => name).filter((name) => names.has(name));
  if (aliases.length === 0) return statement;
  const rename = (text: string): string =>
    text.replace(wholeNames(aliases), (alias) => names.get(alias) ?? alias);
  const { claim, entity, value } = statement;
  return {
    ...statement,
    claim: rename(claim),
    entity: entity && rename(entity),
    value: value && rename(value),
  };
}
