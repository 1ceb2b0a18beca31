import type { SubjectMemory } from 'sediment-memory/client';
import type { Evidence, Memory, ResultOf } from '../../lib/types.js';

const AT_A_TIME = 25;

export interface Side {
  title: string;
  claim: string;
  evidence?: Evidence;
  memoryId?: string;
}

export interface Verdict {
  key: string;
  label: string;
  done: string;
  /** The person rewords this claim first, and `act` is given their words. */
  reword?: string;
  act(claim?: string): Promise<unknown>;
}

/** Something for a person to decide: a candidate beside what it would replace, or two memories that disagree. */
export interface Case {
  id: string;
  title: string;
  reason?: string;
  left: Side;
  right: Side[];
  verdicts: Verdict[];
}

export async function loadCases(memory: SubjectMemory): Promise<{ cases: Case[]; more: boolean }> {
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
  return { title, claim, evidence: evidence[0], memoryId: id };
}

function candidateCase(memory: SubjectMemory, item: ResultOf<'candidate'>): Case {
  const { id, draft, proposal, target, replaces, contradicts, repeats } = item;
  const intent = proposal && proposal.intent !== 'revise' ? proposal.intent : undefined;
  const apply = (claim?: string) => memory.decide(id, { action: 'apply', claim });
  const accepting: Verdict[] =
    item.status === 'stale'
      ? [{ key: 'r', label: 'Reread', done: 'Reread.', act: () => memory.decide(id, { action: 'reread' }) }]
      : [
          { key: 'a', label: 'Accept', done: 'Accepted.', act: apply },
          ...(intent
            ? []
            : [
                { key: 'e', label: 'Edit', done: 'Accepted in your words.', reword: draft.claim, act: apply },
              ]),
        ];
  const discard = () => memory.decide(id, { action: 'discarded', reason: 'Discarded in review.' });
  return {
    id,
    title: item.status === 'stale' ? 'Its memory has changed since' : 'Held for review',
    // The memories stand beside it, so their ids would say nothing.
    reason: item.holdReason?.replace(/\bm_[a-z0-9]{8,}\b/g, 'a memory'),
    left: {
      title: intent ? `Proposed: ${intent} it` : 'Proposed',
      claim: intent && proposal ? proposal.changeReason : draft.claim,
      evidence: item.evidence.find(({ context }) => !context),
    },
    right: [
      ...(target ? [sideOf('Would change', target)] : []),
      ...replaces.filter((other) => other.id !== target?.id).map((other) => sideOf('Would replace', other)),
      ...contradicts.map((other) => sideOf('Would contradict', other)),
      ...(repeats ? [sideOf('Repeats', repeats)] : []),
    ],
    verdicts: [...accepting, { key: 'd', label: 'Discard', done: 'Discarded.', act: discard }],
  };
}

function disputeCase(memory: SubjectMemory, one: Memory, others: Memory[]): Case {
  const keepOnly = [one, ...others].slice(0, 9).map(({ id }, index) => ({
    key: String(index + 1),
    label: `Keep only ${index + 1}`,
    done: 'Settled.',
    act: () => memory.settle(id),
  }));
  async function keepAll(): Promise<void> {
    for (const { id } of others) await memory.separate(one.id, { from: id });
  }
  return {
    id: one.id,
    title: 'In dispute',
    reason: "They disagree, and their dates don't say which holds. What you don't keep is retracted.",
    left: sideOf('Memory 1', one),
    right: others.map((other, index) => sideOf(`Memory ${index + 2}`, other)),
    verdicts: [
      ...keepOnly,
      { key: 'b', label: others.length > 1 ? 'Keep all' : 'Keep both', done: 'Kept.', act: keepAll },
    ],
  };
}
