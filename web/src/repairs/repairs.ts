import type { Outcome } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import { capitalised, nameOf, quoted } from '../lib/format.js';
import type { Memory } from '../lib/types.js';
import type { DeferredWrite } from '../lib/write-queue.js';

/** The values of the dialog's fields. */
interface RepairFields {
  reason?: string;
  scope?: string;
}

interface Repair {
  done: string;
  /** Explains the repair in its dialog. It must read well for one memory and for many. */
  effect: string;
  hidesRecords?: boolean;
  applies(target: Memory): boolean;
  act(memory: SubjectMemory, target: Memory, fields: RepairFields): Promise<unknown>;
}

const changeState =
  (intent: 'resolve' | 'reopen' | 'retract'): Repair['act'] =>
  async (memory, { id, changeId }, { reason }) =>
    requireApplied(await memory[intent](id, { reason, expectedChangeId: changeId }));

/** The repairs that need no new text, and so can be applied to many memories at once. */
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
    hidesRecords: true,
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
    hidesRecords: true,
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

/** Builds the write for a repair. Pass the targets as the user saw them, so that a later change is a conflict. */
export function repairWrite(
  memory: SubjectMemory,
  name: RepairName,
  targets: Memory[],
  fields: RepairFields = {},
): DeferredWrite {
  const { done, hidesRecords, act }: Repair = REPAIRS[name];
  const destination = fields.scope ? ` to ${fields.scope}` : '';
  return {
    text: `${capitalised(done)} ${nameOf(targets)}${destination}`,
    badge: done + destination,
    hidesRecords,
    steps: targets.map((target) => ({
      id: target.id,
      name: quoted(target.claim),
      act: () => act(memory, target, fields),
    })),
  };
}

/** Separates a superseded value from every later one, so that it is current again alongside them. */
export function keepBothWrite(memory: SubjectMemory, { id, claim }: Memory): DeferredWrite {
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
