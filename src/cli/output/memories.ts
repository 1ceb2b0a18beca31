import type { Outcome } from '../../memory/records/candidate.js';
import type { Entity, EntityDetails } from '../../memory/records/entity.js';
import { describePlace } from '../../memory/records/episode.js';
import { dayOf, type Evidence, type Memory, type Page } from '../../memory/records/memory.js';
import type { Predicate } from '../../memory/records/predicate.js';
import type { ReviewItem, ReviewOutcome } from '../../memory/records/review.js';
import { GLOBAL_SCOPE, type Precision, type Producer } from '../../memory/vocabulary.js';
import { details, indent, morePages, oneLine, paragraphs, plural, safe, style, table } from './terminal.js';

const QUOTE_LENGTH = 200;

/** The label for an unnamed speaker, the same as in `recall` and `context`. */
const SAID_BY: Partial<Record<Evidence['origin'], string>> = { human: 'user', model: 'assistant' };

/** The calendar date of an ISO time, in the offset that it is written in. */
export function day(time: string): string {
  return time.slice(0, 10);
}

/** The claim, when it held, and the latest words behind it. */
export function renderMemory(memory: Memory): string[] {
  const { claim, current, kind, scope, id } = memory;
  const evidence = memory.evidence.filter(({ context }) => !context);
  const facts = details(
    kind.replace('_', ' '),
    heldWhen(memory),
    scope !== GLOBAL_SCOPE && oneLine(scope),
    id,
  );
  const more = evidence.length > 1 ? style.dim(` (+${evidence.length - 1} more)`) : '';
  return [
    `${current ? style.green('●') : style.dim('○')} ${current ? style.bold(oneLine(claim)) : oneLine(claim)}`,
    ...indent([
      details(...warnings(memory).map(style.yellow), style.dim(facts)),
      ...evidence.slice(0, 1).map((item) => renderQuote(item) + more),
    ]),
  ];
}

export function renderQuote({ quote, speaker, origin, at, document }: Evidence): string {
  const who = document ? describePlace(document) : (speaker ?? SAID_BY[origin] ?? origin);
  const source = [oneLine(who), at && day(at)].filter(Boolean).join(', ');
  return `${style.cyan(`“${oneLine(quote, QUOTE_LENGTH)}”`)} ${style.dim(`— ${source}`)}`;
}

export function renderMemories({ items, nextCursor }: Page<Memory>, render = renderMemory): string[] {
  return paragraphs([...items.map(render), morePages(nextCursor)]);
}

/** One entry of a history. Every change but the first also shows its reason. */
export function renderChange(memory: Memory): string[] {
  const reason =
    memory.previousChangeId && style.dim(`${day(memory.recordedAt)}: ${oneLine(memory.changeReason)}`);
  return [...renderMemory(memory), ...indent(reason ? [reason] : [])];
}

export function renderInFull(memory: Memory): string[] {
  const { helpful, harmful, maturity } = memory;
  const attribute = [memory.entity, memory.predicate, memory.value ?? memory.objectEntity].flatMap(
    (part) => part ?? [],
  );
  return paragraphs([
    [style.bold(safe(memory.claim)), ...(memory.body ? [safe(memory.body)] : [])],
    table([
      ['Id', `${memory.id} at ${memory.changeId}`],
      ['Kind', details(memory.kind.replace('_', ' '), memory.basis, memory.permanence)],
      [
        'State',
        details(memory.current ? 'current' : memory.state === 'active' && 'past', ...warnings(memory)),
      ],
      ['Held', heldWhen(memory)],
      ['Scope', oneLine(memory.scope)],
      ['About', oneLine(attribute.join(' → '))],
      ['Replaced by', memory.supersededBy],
      ['Conflicts with', memory.disputedWith.join(', ')],
      ['Drawn from', memory.derivedFrom.map(({ memoryId }) => memoryId).join(', ')],
      ['Strength', `${memory.strength.toFixed(2)}, last confirmed ${day(memory.lastConfirmedAt)}`],
      [
        'Feedback',
        (maturity !== null || helpful + harmful > 0) &&
          details(maturity, `${helpful} helpful`, `${harmful} harmful`),
      ],
      ['Why useful', memory.whyUseful && oneLine(memory.whyUseful)],
      ['Last change', `${day(memory.recordedAt)}: ${oneLine(memory.changeReason)}`],
    ]),
    [
      style.dim(plural(memory.evidence.length, 'quote')),
      ...indent(memory.evidence.map((item) => `${renderQuote(item)} ${style.dim(item.episodeId)}`)),
    ],
  ]);
}

function warnings(memory: Memory): string[] {
  const { state, disputed, stale, vitality, maturity, basis, current } = memory;
  return [
    state !== 'active' && state,
    disputed && 'disputed',
    memory.questioned && 'questioned',
    memory.unverified && 'unverified',
    memory.dateEstimated && 'date estimated',
    stale && 'stale',
    maturity === 'anti_pattern' && 'did harm when followed',
    basis === 'reported' && 'reported by an agent',
    current && vitality !== 'fresh' && vitality,
  ].filter((warning) => warning !== false);
}

function heldWhen(memory: Memory): string | null {
  const { kind, validTo, precision } = memory;
  const first = dayOf(memory);
  const from = first && period(first, precision ?? 'day');
  if (validTo) return from ? `${from} to ${day(validTo)}` : `until ${day(validTo)}`;
  if (kind === 'event') return precision && from;
  return from && `since ${from}`;
}

/** The year, month, week or day that begins on a date. */
function period(first: string, precision: Precision): string {
  if (precision === 'week') return `the week of ${first}`;
  return first.slice(0, { year: 4, month: 7, day: 10, time: 10 }[precision]);
}

const VERBS: Record<Outcome['affected'][number]['operation'], string> = {
  create: 'Remembered',
  revise: 'Corrected',
  resolve: 'Resolved',
  retract: 'Retracted',
  reopen: 'Reopened',
  confirm: 'Confirmed',
  reference: 'Known already',
};

export function renderOutcome({ action, affected: [affected], claim, reason, candidateId }: Outcome): string {
  if (affected)
    return `${style.green(`${VERBS[affected.operation]}:`)} ${oneLine(claim)} ${style.dim(affected.memoryId)}`;
  const heading = action === 'held' ? 'Held for review:' : 'Not kept:';
  return `${style.yellow(heading)} ${oneLine(claim)} ${style.dim(candidateId)}\n  ${oneLine(reason)}`;
}

const AUTHORS: Record<Producer, string> = {
  extractor: 'from a conversation',
  person: 'from a person',
  agent: 'from an agent',
  trusted_agent: 'from an agent',
  importer: 'from an import',
  upkeep: 'from upkeep',
};

export function renderCandidates({ items, nextCursor }: Page<ReviewItem>): string[] {
  if (items.length === 0) return ['No candidate waits.'];
  return paragraphs([...items.map(renderCandidate), morePages(nextCursor)]);
}

/** The draft, why it waits, its quotes, and what applying it would touch. */
export function renderCandidate(item: ReviewItem): string[] {
  const { id, draft, proposal, status, scope, holdReason, receipt } = item;
  const intent = proposal ? `${proposal.intent.replace(/^./, (first) => first.toUpperCase())}: ` : '';
  const touches = (label: string, memories: (Memory | null)[]): string[] =>
    memories.flatMap((memory) => (memory ? `${label} ${oneLine(memory.claim)} ${style.dim(memory.id)}` : []));
  const isNewToTarget = item.target?.claim !== draft.claim;
  return [
    `${style.yellow('?')} ${intent}${style.bold(oneLine(draft.claim))}`,
    ...indent([
      style.dim(
        details(
          receipt?.action ?? status,
          draft.kind.replace('_', ' '),
          AUTHORS[item.producer],
          scope !== GLOBAL_SCOPE && oneLine(scope),
          id,
        ),
      ),
      ...(holdReason ? [style.yellow(oneLine(holdReason))] : []),
      ...(proposal ? [`Reason given: ${oneLine(proposal.changeReason)}`] : []),
      ...item.evidence.map(renderQuote),
      ...touches('Now says:', isNewToTarget ? [item.target] : []),
      ...touches('Repeats:', [item.repeats]),
      ...touches('Would replace:', item.replaces),
      ...touches('Would dispute:', item.contradicts),
    ]),
  ];
}

export function renderReviewOutcome(outcome: ReviewOutcome): string {
  const { freshCandidateId, claim } = outcome;
  if (freshCandidateId === undefined) return renderOutcome(outcome);
  return `${style.green('Staged afresh:')} ${oneLine(claim)} ${style.dim(freshCandidateId)}`;
}

export function renderEntity({ name, type, aliases, memories }: Entity): string {
  const facts = details(
    type,
    plural(memories, 'memory', 'memories'),
    aliases.length > 0 && `also ${aliases.join(', ')}`,
  );
  return `${style.bold(oneLine(name))} ${style.dim(oneLine(facts))}`;
}

export function renderEntityDetails(entity: EntityDetails): string[] {
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.dim(heading), ...indent(lines)] : [];
  return paragraphs([
    [renderEntity(entity)],
    section(
      'Relations',
      entity.relations.map(
        ({ from, predicate, to, memoryId }) =>
          `${oneLine(`${from.name} → ${predicate} → ${to.name}`)} ${style.dim(memoryId)}`,
      ),
    ),
    section(
      'Mentioned with',
      entity.neighbours.map(
        ({ name, memoryIds }) =>
          `${oneLine(name)} ${style.dim(plural(memoryIds.length, 'memory', 'memories'))}`,
      ),
    ),
  ]);
}

export function renderPredicates(predicates: Predicate[]): string[] {
  return table(
    predicates.map(({ name, aliases, cardinality, temporal, edge, permanence }) => [
      name,
      details(
        cardinality,
        permanence,
        temporal && 'temporal',
        edge && `${edge} edge`,
        aliases.length > 0 && `also ${aliases.join(', ')}`,
      ),
    ]),
  );
}
