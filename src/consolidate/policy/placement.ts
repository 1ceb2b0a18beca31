import { findDates, withoutDates } from '../../english/dates.js';
import type { Binding } from '../../ledger/binding.js';
import type { Placement } from '../../ledger/decision.js';
import { attributeKeyOf, claimKeyOf } from '../../ledger/keys.js';
import { isCurrent, type MemoryRecord } from '../../ledger/records.js';
import type { UnitOfWork } from '../../ledger/unit-of-work.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Registry } from '../../memory/records/predicate.js';
import { CORRECTION_TAG, type Statement, wholeNames } from '../../memory/records/statement.js';
import {
  areBothEvents,
  areTwoPeoples,
  byRegistry,
  type Comparison,
  isAnotherOccasion,
} from '../../memory/rules/comparison.js';
import { ungrounded } from '../../memory/rules/grounding.js';
import { toIso, toMs } from '../../memory/time.js';
import type { Item } from '../../roles.js';
import { topicTerms } from '../../storage/search/words.js';
import type { Shortlist } from './shortlist.js';

/**
 * How many neighbours the comparer sees, since each costs a run of a model. Past values are among them so that a
 * return to one, or an older value that arrives late, finds its series.
 */
const NOMINATED = { current: 3, afterChange: 5, past: 2 };

/** A value of the same attribute that is not nominated is still placed by the registry. */
const UNREAD: Comparison = { verdict: 'consistent', confidence: 0 };

type Verdict = Comparison['verdict'];
type Told = Item & { statement: Statement };

/** A memory and the candidate, in the order in which they were said. */
interface Meeting {
  record: MemoryRecord;
  earlier: Told;
  later: Told;
}

/** Compares each pair of a candidate and a memory. It has no answer for one that it may not ask a model about. */
export type Compare = (meetings: Meeting[]) => Promise<(Comparison | undefined)[]>;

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

  const verdicts = new Map(records.map((record) => [record, withoutReading(candidate, record, registry)]));
  const meetings = records
    .filter((record) => verdicts.get(record) === undefined)
    .flatMap((record) => meetingsOf(unit.binding, candidate, record, names))
    .filter(({ earlier, later }) => !areTwoPeoples(earlier, later));
  // Words of change must find what they change, though it may be told in quite other words.
  const related = meetings.filter(
    (meeting) =>
      draft.marksChange ||
      shortlisted.near.has(meeting.record.row.id) ||
      sharesAttribute(meeting.record, draft) ||
      sharesTopic(meeting),
  );
  const nominated = nominate(related, draft);
  const comparisons = await compare(nominated);
  for (const meeting of meetings) {
    const comparison = comparisons[nominated.indexOf(meeting)];
    if (!comparison && !sharesAttribute(meeting.record, draft)) continue;
    const verdict = settle(comparison ?? UNREAD, meeting, draft, registry);
    if (verdict !== 'consistent') verdicts.set(meeting.record, verdicts.get(meeting.record) ?? verdict);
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

function isObserved(registry: Registry, ...statements: Statement[]): boolean {
  return statements.some(({ predicate }) => registry(predicate)?.temporal);
}

/** The verdicts that need no model. */
function withoutReading(
  { draft, producer, evidence }: Candidate,
  { row, head, moments }: MemoryRecord,
  registry: Registry,
): Verdict | undefined {
  const observed = isObserved(registry, draft, head.statement);
  if (observed && draft.validAt?.slice(0, 10) !== head.statement.validAt?.slice(0, 10)) return 'consistent';
  if (row.claimKey === claimKeyOf(draft.claim))
    return row.stale || isAnotherOccasion(draft, head.statement) ? 'consistent' : 'duplicate';
  // That someone moved is no record of where they live: only the attribute can be updated later.
  if (observed && registry(draft.predicate)?.cardinality === 'one') return 'consistent';
  if (producer === 'upkeep' || head.basis === 'derived') return 'consistent';
  // What is said in one breath is meant to hold together.
  const isOneBreath =
    moments.length > 0 && moments.every(({ episodeId }) => episodeId === evidence[0]?.episodeId);
  return isOneBreath && !draft.marksChange ? 'consistent' : undefined;
}

/** Order of saying counts, never order of arrival. A memory that was said both before and after is tried both ways. */
function meetingsOf(
  { clock }: Binding,
  { draft, evidence }: Candidate,
  record: MemoryRecord,
  names: Map<string, string>,
): Meeting[] {
  const told = (id: string, written: Statement, saidAt: number, speaker?: string | null): Told => {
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
  const fresh = told('f1', draft, saidAt, evidence[0]?.speaker);
  const speaker = record.citations.find(({ role }) => role !== 'context')?.speaker;
  const times = record.moments.map((moment) => moment.saidAt ?? moment.recordedAt);
  const [before, after] = [times.findLast((time) => time <= saidAt), times.find((time) => time > saidAt)];
  return [
    ...(before === undefined
      ? []
      : [{ record, earlier: told('f2', record.head.statement, before, speaker), later: fresh }]),
    ...(after === undefined
      ? []
      : [{ record, earlier: fresh, later: told('f2', record.head.statement, after, speaker) }]),
  ];
}

/** The likeliest few. Words that announce a change are worth a longer search for what changed. */
function nominate(meetings: Meeting[], { marksChange }: Statement): Meeting[] {
  const records = [...new Set(meetings.map(({ record }) => record))];
  const chosen = new Set([
    ...records
      .filter((record) => isCurrent(record))
      .slice(0, marksChange ? NOMINATED.afterChange : NOMINATED.current),
    ...records.filter((record) => !isCurrent(record)).slice(0, NOMINATED.past),
  ]);
  return meetings.filter(({ record }) => chosen.has(record));
}

/** Search always has a nearest memory to offer. One with no word in common but a name is seldom about the same thing. */
function sharesTopic({ earlier, later }: Meeting): boolean {
  const people = new Set(topicTerms(`user team assistant ${earlier.speaker ?? ''} ${later.speaker ?? ''}`));
  const said = new Set(topicTerms(withoutDates(later.text, findDates(later.text))));
  return topicTerms(earlier.text).some((term) => said.has(term) && !people.has(term));
}

/** A lifelong constraint, such as an allergy, ends only by words about it, and not by other news of its owner. */
function leavesConstraint({ text, statement }: Told, later: Told): boolean {
  if (statement.kind !== 'constraint' || statement.permanence !== 'permanent') return false;
  const people = [...statement.mentions, ...later.statement.mentions].filter(({ type }) => type === 'person');
  const names = topicTerms(`user ${statement.entity ?? ''} ${people.map(({ name }) => name).join(' ')}`);
  const said = topicTerms(later.text).filter((term) => !names.includes(term));
  return (
    !later.statement.tags?.includes(CORRECTION_TAG) && !topicTerms(text).some((term) => said.includes(term))
  );
}

function sharesAttribute({ row }: MemoryRecord, draft: Statement): boolean {
  return row.attributeKey !== null && row.attributeKey === attributeKeyOf(draft);
}

/** A model's verdict, within what the structure of the two claims allows. */
function settle(
  comparison: Comparison,
  { record, earlier, later }: Meeting,
  draft: Statement,
  registry: Registry,
): Verdict {
  const { verdict } = byRegistry(comparison, earlier.statement, later.statement, registry);
  if (verdict !== 'duplicate') {
    const coexist =
      isObserved(registry, draft, record.head.statement) ||
      leavesConstraint(earlier, later) ||
      areBothEvents(earlier.statement, later.statement);
    return coexist ? 'consistent' : verdict;
  }
  // A repeat leaves only its quote, so it may bring no name or number of its own.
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
