import { z } from 'zod';
import { closeActions, intents, type Producer, producers } from '../vocabulary.js';
import { changeRefSchema, evidenceSchema } from './memory.js';
import { type Draft, statementSchema } from './statement.js';

/** A stretch of an episode's text, in UTF-16 code units. */
export interface Span {
  episodeId: string;
  start: number;
  end: number;
  /** True if the span only explains another one, as a question explains its answer. It is no evidence by itself. */
  context?: boolean;
}

export const proposalSchema = z.object({
  intent: z.enum(intents),
  memoryId: z.string(),
  expectedChangeId: z.string(),
  changeReason: z.string(),
});
export type Proposal = z.infer<typeof proposalSchema>;

export const candidateSchema = z.object({
  id: z.string(),
  scope: z.string(),
  producer: z.enum(producers),
  draft: statementSchema,
  evidence: z.array(evidenceSchema),
  proposal: proposalSchema.nullable(),
  follows: z.array(z.string()).describe('Memories of whose attribute this is another value.'),
  confirms: z.string().nullable().describe('A memory that the evidence repeats.'),
  refines: z.string().optional().describe('A memory that this states more exactly.'),
  derivedFrom: z.array(changeRefSchema),
  status: z.enum(['pending', 'held', 'stale', 'resolved']),
  holdReason: z.string().nullable(),
  createdAt: z.string(),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** A candidate as its producer writes it. The ledger reads the quotes from the episodes. */
export interface NewCandidate {
  producer: Producer;
  draft: Draft;
  evidence: Span[];
  /** Defaults to the scope of the evidence, or of the proposal's target. */
  scope?: string;
  proposal?: Proposal;
  follows?: string[];
  derivedFrom?: Candidate['derivedFrom'];
  /** A memory that the evidence repeats without changing it. */
  confirms?: string;
  /** A memory that is still true, and whose claim this candidate states more exactly. */
  refines?: string;
  /** If set, the candidate is held for review with this reason. */
  hold?: string;
}

export const affectedMemorySchema = changeRefSchema.extend({
  operation: z.enum(['create', ...intents, 'confirm', 'reference']),
});
export type AffectedMemory = z.infer<typeof affectedMemorySchema>;

export const receiptSchema = z.object({
  candidateId: z.string(),
  action: z.enum(['applied', ...closeActions]),
  reason: z.string(),
  affected: z.array(affectedMemorySchema),
  surfaceDirty: z.boolean(),
});
export type Receipt = z.infer<typeof receiptSchema>;

/** The result of deciding a candidate: its receipt, or `held` if it waits for review. */
export const outcomeSchema = receiptSchema.extend({
  action: z.enum(['applied', ...closeActions, 'held']),
  claim: z.string(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** Whether a candidate brings a claim of its own. A proposal that only changes a memory's state doesn't. */
export function hasNewWords({ proposal }: { proposal?: Proposal | null }): boolean {
  return (proposal?.intent ?? 'revise') === 'revise';
}
