import { z } from 'zod';
import type { Outcome } from '../memory/candidate.js';
import type { Memory } from '../memory/memory.js';
import { CAUTION_WORDS, cautionsOf } from '../memory/surface.js';
import { dayOf } from '../memory/timeline.js';
import type { Hit } from '../recall/recall-schemas.js';
import { rememberOptionsSchema } from '../store/schemas/writing-schemas.js';
import type { SubjectMemory } from '../store/subject-memory.js';

/** A tool for a model, whatever door offers it. Inputs state no sizes, which some servers can't compile; the library checks them. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  description: string;
  readOnly: boolean;
  /** It changes what is there, rather than adding to it. */
  destructive?: boolean;
  input: Input;
  output: Output;
  run(memory: SubjectMemory, input: z.output<Input>): Promise<z.input<Output>>;
}

function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(tool: AgentTool<Input, Output>) {
  return tool;
}

const id = z.string().describe("A memory's id, as recall gave it.");
const asOf = z.string().optional().describe('An ISO date, to learn what was true then.');

const briefSchema = z.object({
  id: z.string().optional().describe('Memories have one. Messages do not.'),
  text: z.string(),
  kind: z.string().describe('A kind of memory, or "message".'),
  date: z.string().optional(),
  speaker: z.string().optional(),
  cautions: z.array(z.string()).optional(),
});
type Brief = z.infer<typeof briefSchema>;

const writtenSchema = z.object({
  results: z.array(
    z.object({
      action: z.string(),
      id: z.string().optional(),
      claim: z.string(),
      note: z.string().optional(),
    }),
  ),
});

export const agentTools = {
  recall: defineTool({
    description:
      'Search long-term memory: facts, preferences, decisions and past messages. Use it when earlier conversations may matter.',
    readOnly: true,
    input: z.strictObject({
      query: z.string().describe('What to look for, in plain words.'),
      limit: z.number().optional().describe('The most hits; 10 by default.'),
      asOf,
    }),
    output: z.object({ hits: z.array(briefSchema), notices: z.array(z.string()) }),
    async run(memory, { query, limit, asOf }) {
      const { hits, notices } = await memory.recall(query, { limit, asOf: asOf || undefined });
      return { hits: hits.map(briefHit), notices };
    },
  }),
  ask: defineTool({
    description:
      'Get a short answer from long-term memory, with the words that it rests on. It abstains when memory does not say.',
    readOnly: true,
    input: z.strictObject({ question: z.string(), asOf }),
    output: z.object({
      answer: z.string(),
      abstain: z.boolean(),
      quotes: z.array(z.string()),
      notices: z.array(z.string()),
    }),
    async run(memory, { question, asOf }) {
      const { answer, abstain, citations, notices } = await memory.ask(question, { asOf: asOf || undefined });
      return { answer, abstain, quotes: citations.map(({ quote }) => quote), notices };
    },
  }),
  history: defineTool({
    description: 'See how a memory changed, and the values before and after it, newest first.',
    readOnly: true,
    input: z.strictObject({ id }),
    output: z.object({ items: z.array(briefSchema.extend({ reason: z.string() })) }),
    async run(memory, input) {
      const { items } = await memory.history(input.id, { limit: 20 });
      return { items: items.map((item) => ({ ...briefMemory(item), reason: item.changeReason })) };
    },
  }),
  remember: defineTool({
    description:
      'Keep something that will matter in later conversations, as a statement that can be understood on its own, such as "The user prefers tabs." If it would replace what a person said, it waits for their review.',
    readOnly: false,
    input: z.strictObject({ text: z.string(), kind: rememberOptionsSchema.shape.kind }),
    output: writtenSchema,
    run: async (memory, { text, kind }) => written((await memory.remember(text, { kind })).results),
  }),
  correct: defineTool({
    description:
      'Reword a memory that is wrong. If it was right and things have since changed, use remember.',
    readOnly: false,
    destructive: true,
    input: z.strictObject({ id, text: z.string().describe('The whole statement, corrected.') }),
    output: writtenSchema,
    run: async (memory, input) => written([await memory.correct(input.id, input.text)]),
  }),
  retract: defineTool({
    description: 'Mark a memory as no longer true. Its history is kept.',
    readOnly: false,
    destructive: true,
    input: z.strictObject({ id, reason: z.string().optional().describe('Why, for its history.') }),
    output: writtenSchema,
    run: async (memory, input) =>
      written([await memory.retract(input.id, { reason: input.reason || undefined })]),
  }),
  feedback: defineTool({
    description: 'Say whether following a memory helped or did harm. Rules gain or lose standing by it.',
    readOnly: false,
    input: z.strictObject({ id, verdict: z.enum(['helpful', 'harmful']) }),
    output: briefSchema,
    run: async (memory, input) => briefMemory(await memory.feedback(input.id, input.verdict)),
  }),
};

function written(outcomes: Outcome[]): z.input<typeof writtenSchema> {
  return {
    results: outcomes.map(({ action, affected, claim, reason }) => ({
      action,
      id: affected[0]?.memoryId,
      claim,
      note:
        action === 'held'
          ? `Not in effect until a person reviews it. ${reason}`
          : affected.length === 0
            ? reason
            : undefined,
    })),
  };
}

function briefHit(hit: Hit): Brief {
  if (hit.type === 'memory') return briefMemory(hit.memory);
  const { at, speaker, role } = hit.episode;
  const cautions = hit.outdated ? ['outdated'] : undefined;
  return { text: hit.text, kind: 'message', date: at?.slice(0, 10), speaker: speaker ?? role, cautions };
}

function briefMemory(memory: Memory): Brief {
  const cautions = cautionsOf([memory]).map((caution) => CAUTION_WORDS[caution]);
  if (!memory.current) cautions.unshift(memory.state === 'active' ? 'no longer current' : memory.state);
  const date = dayOf(memory) ?? undefined;
  return {
    id: memory.id,
    text: memory.claim,
    kind: memory.kind,
    date,
    cautions: cautions.length > 0 ? cautions : undefined,
  };
}
