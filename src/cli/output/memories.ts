import { describePlace } from '../../memory/records/episode.js';
import { dayOf, type Evidence, type Memory, type Page } from '../../memory/records/memory.js';
import { GLOBAL_SCOPE, type Precision } from '../../memory/vocabulary.js';
import { details, indent, morePages, oneLine, paragraphs, plural, safe, style, table } from './terminal.js';

const QUOTE_LENGTH = 200;

/** Who a nameless speaker is, in the words that `recall` and `context` use. */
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
  return [
    `${current ? style.green('●') : style.dim('○')} ${current ? style.bold(oneLine(claim)) : oneLine(claim)}`,
    ...indent([
      details(...warnings(memory).map(style.yellow), style.dim(facts)),
      ...evidence
        .slice(0, 1)
        .map(
          (item) =>
            renderQuote(item) + (evidence.length > 1 ? style.dim(` (+${evidence.length - 1} more)`) : ''),
        ),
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

/** One entry of a history, which also says why it was written if that is more than the obvious. */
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
