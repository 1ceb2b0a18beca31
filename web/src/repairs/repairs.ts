import type { Outcome } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import type { Decision } from '../lib/decisions.js';
import type { Memory } from '../lib/types.js';
import { capitalised, nameOf, quoted } from '../lib/words.js';

/** What the person filled in. */
interface Given {
  reason?: string;
  scope?: string;
}

interface Repair {
  done: string;
  /** What follows from it, in words that fit one memory or many. */
  effect: string;
  leaves?: boolean;
  applies(target: Memory): boolean;
  act(memory: SubjectMemory, target: Memory, given: Given): Promise<unknown>;
}

const changeState =
  (intent: 'resolve' | 'reopen' | 'retract'): Repair['act'] =>
  async (memory, { id, changeId }, { reason }) =>
    requireApplied(await memory[intent](id, { reason, expectedChangeId: changeId }));

/** The repairs that need no new words, and so can be made to many memories at once. */
export const REPAIRS = {
  confirm: {
    done: 'confirmed',
    effect: 'What is confirmed counts as freshly said, and starts to fade anew.',
    applies: ({ current }) => current,
    act: (memory, { id }) => memory.confirm(id),
  },
  resolve: {
    done: 'resolved',
    effect: 'Agents are no longer told of what is settled. You can reopen it.',
    leaves: true,
    applies: ({ state }) => state === 'active',
    act: changeState('resolve'),
  },
  reopen: {
    done: 'reopened',
    effect: 'What is reopened becomes active again.',
    applies: ({ state }) => state === 'resolved',
    act: changeState('reopen'),
  },
  retract: {
    done: 'retracted',
    effect: 'What is retracted is marked as no longer true, for good, and keeps its history.',
    leaves: true,
    applies: ({ state }) => state !== 'retracted',
    act: changeState('retract'),
  },
  move: {
    done: 'moved',
    effect:
      'Earlier and later values move along. Where the new scope has a value of the same thing, the later one will hold. Every scope sees what is in “global”.',
    applies: ({ basis }) => basis !== 'derived',
    act: (memory, { id }, { scope = '' }) => memory.move(id, scope),
  },
} satisfies Record<string, Repair>;
export type RepairName = keyof typeof REPAIRS;

/** The targets are as the person saw them, so a change by someone else meanwhile is a conflict. */
export function repairing(
  memory: SubjectMemory,
  name: RepairName,
  targets: Memory[],
  given: Given = {},
): Decision {
  const { done, leaves, act }: Repair = REPAIRS[name];
  const whither = given.scope ? ` to ${given.scope}` : '';
  return {
    text: `${capitalised(done)} ${nameOf(targets)}${whither}`,
    badge: done + whither,
    leaves,
    steps: targets.map((target) => ({
      id: target.id,
      name: quoted(target.claim),
      act: () => act(memory, target, given),
    })),
  };
}

/** Parts a replaced value from every later one, which makes it current beside them. */
export function keepingBoth(memory: SubjectMemory, { id, claim }: Memory): Decision {
  async function act(): Promise<void> {
    let { supersededBy } = await memory.show(id);
    while (supersededBy) ({ supersededBy } = await memory.separate(id, { from: supersededBy }));
  }
  return {
    text: `${quoted(claim)} holds again, beside what had replaced it.`,
    badge: 'holds again',
    steps: [{ id, name: quoted(claim), act }],
  };
}

function requireApplied({ action, reason }: Outcome): void {
  if (action !== 'applied') throw new Error(action === 'held' ? `It is held for review. ${reason}` : reason);
}
