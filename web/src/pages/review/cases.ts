import type { SubjectMemory } from 'sediment-memory/client';
import { forDisplay } from '../../lib/errors.js';
import { nameOf, quoted } from '../../lib/format.js';
import { useSession } from '../../lib/session.js';
import type { Evidence, Memory, ResultOf } from '../../lib/types.js';
import { type Loading, useQuery } from '../../lib/use-query.js';
import { REPAIRS } from '../../repairs/repairs.js';

const AT_A_TIME = 25;

export interface Side {
  title: string;
  claim: string;
  evidence: Evidence[];
  memoryId?: string;
}

export interface ReviewAction {
  key: string;
  label: string;
  done: string;
  /** If set, the user edits this claim first, and `act` receives the edited text. */
  reword?: string;
  act(claim?: string): Promise<unknown>;
}

/** An item to review: a candidate beside what it would replace, or memories that disagree. */
export interface Case {
  id: string;
  title: string;
  reason?: string;
  left: Side;
  right: Side[];
  /** The memory that accepting it would retract. */
  retracts?: Memory;
  actions: ReviewAction[];
}

async function loadCases(memory: SubjectMemory): Promise<{ cases: Case[]; more: boolean }> {
  const [waiting, disputed] = await Promise.all([
    memory.candidates({ statuses: ['held', 'stale'], limit: AT_A_TIME }),
    memory.list({ disputed: true, limit: AT_A_TIME }),
  ]);
  const cases = waiting.items.map((item) => candidateCase(memory, item));
  const shown = new Set<string>();
  for (const one of disputed.items) {
    if (shown.has(one.id)) continue;
    const others = await Promise.all(
      one.disputedWith.map((id) => disputed.items.find((item) => item.id === id) ?? memory.show(id)),
    );
    for (const { id } of others) shown.add(id);
    cases.push(disputeCase(memory, one, others));
  }
  return { cases, more: Boolean(waiting.nextCursor ?? disputed.nextCursor) };
}

function sideOf(title: string, { id, claim, evidence }: Memory): Side {
  return { title, claim, evidence, memoryId: id };
}

function candidateCase(memory: SubjectMemory, item: ResultOf<'candidate'>): Case {
  const { id, draft, proposal, target, replaces, contradicts, repeats } = item;
  const intent = proposal && proposal.intent !== 'revise' ? proposal.intent : undefined;
  const name = intent ? `the proposal to ${intent} ${quoted(draft.claim)}` : quoted(draft.claim);
  // A proposal is marked as stale only once someone has tried to apply it.
  const isStale = item.status === 'stale' || (target && target.changeId !== proposal?.expectedChangeId);
  const apply = (claim?: string) => memory.decide(id, { action: 'apply', claim });
  const reread = () => memory.decide(id, { action: 'reread' });
  const discard = () => memory.decide(id, { action: 'discarded', reason: 'Discarded in review.' });
  const actions: ReviewAction[] = isStale
    ? [{ key: 'r', label: 'Reread', done: `Reread ${name}`, act: reread }]
    : [{ key: 'a', label: 'Accept', done: `Accepted ${name}`, act: apply }];
  if (!isStale && !intent)
    actions.push({
      key: 'e',
      label: 'Edit',
      done: 'Accepted in your words.',
      reword: draft.claim,
      act: apply,
    });
  return {
    id,
    title: isStale ? 'Its memory has changed since' : 'Held for review',
    reason: isStale
      ? 'Rereading weighs the proposal against the memory as it is now.'
      : forDisplay(item.holdReason ?? ''),
    left: {
      title: intent ? `Proposed: ${intent} it` : 'Proposed',
      claim: intent && proposal ? proposal.changeReason : draft.claim,
      evidence: item.evidence,
    },
    right: [
      ...(target ? [sideOf('Would change', target)] : []),
      ...replaces.filter((other) => other.id !== target?.id).map((other) => sideOf('Would replace', other)),
      ...contradicts.map((other) => sideOf('Would contradict', other)),
      ...(repeats ? [sideOf('Repeats', repeats)] : []),
    ],
    retracts: intent === 'retract' && target && !isStale ? target : undefined,
    actions: [...actions, { key: 'd', label: 'Discard', done: `Discarded ${name}`, act: discard }],
  };
}

function disputeCase(memory: SubjectMemory, one: Memory, others: Memory[]): Case {
  const sides = [one, ...others];
  const keepOnly = sides.slice(0, 9).map((kept, index) => {
    const rest = sides.filter((side) => side !== kept);
    return {
      key: String(index + 1),
      label: `Keep only ${index + 1}`,
      done: `Kept ${quoted(kept.claim)} and retracted ${nameOf(rest)}`,
      async act() {
        for (const side of rest)
          await REPAIRS.retract.act(memory, side, { reason: 'It lost a dispute in review.' });
      },
    };
  });
  // Each side may dispute each of the others.
  async function keepAll(): Promise<void> {
    for (const { id } of sides) {
      const { disputedWith } = await memory.show(id);
      for (const from of disputedWith.filter((rival) => sides.some((side) => side.id === rival)))
        await memory.separate(id, { from });
    }
  }
  const all = others.length > 1 ? 'all' : 'both';
  return {
    id: `dispute ${one.id}`,
    title: 'In dispute',
    reason: "They disagree, and their dates don't say which holds. What you don't keep is retracted.",
    left: sideOf('Memory 1', one),
    right: others.map((other, index) => sideOf(`Memory ${index + 2}`, other)),
    actions: [
      ...keepOnly,
      { key: 'b', label: `Keep ${all}`, done: `Kept ${all}, as true side by side.`, act: keepAll },
    ],
  };
}

/** The cases awaiting review, except those that the user has just decided. */
export function useCases(): Loading<Case[]> & { more: boolean } {
  const { writes } = useSession();
  const { data, ...loading } = useQuery(loadCases);
  return {
    ...loading,
    data: data?.cases.filter(({ id }) => !writes.pendingFor(id, loading.loadedAt)),
    more: data?.more ?? false,
  };
}
