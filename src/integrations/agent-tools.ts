import { z } from 'zod';
import type { Outcome } from '../memory/records/candidate.js';
import { type DocumentPlace, describePlace } from '../memory/records/episode.js';
import { dayOf, type Evidence, type Memory } from '../memory/records/memory.js';
import { CAUTION_WORDS, cautionsOf } from '../memory/records/surface.js';
import type { Hit } from '../recall/recall-schemas.js';
import { feedbackSchema, rememberOptionsSchema } from '../store/methods/writing.js';
import type { SubjectMemory } from '../store/subject-memory.js';

/**
 * A tool for a model, shared by MCP and the AI SDK. Its input schema has no size limits, because some model servers
 * can't compile them. The library checks the sizes.
 */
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

// Shortened forms of the library's results, to save tokens. The fields keep the library's names.

const notesShape = { date: z.string().optional(), cautions: z.array(z.string()).optional() };

const shortMemorySchema = z.object({ id: z.string(), kind: z.string(), claim: z.string(), ...notesShape });

const shortHitSchema = z.object({
  type: z.enum(['memory', 'episode']).describe('An episode is a past message.'),
  subject: z.string().optional().describe('Whose it is, when several subjects are read.'),
  id: z.string().optional().describe('Only a memory has one.'),
  kind: z.string().optional(),
  text: z.string(),
  speaker: z.string().optional(),
  source: z.string().optional(),
  ...notesShape,
});

const shortCitationSchema = z.object({
  quote: z.string(),
  speaker: z.string().optional(),
  source: z.string().optional(),
  at: z.string().optional(),
});

const shortOutcomeSchema = z.object({
  action: z.string(),
  id: z.string().optional(),
  claim: z.string(),
  reason: z.string().optional().describe('Why it is not in effect.'),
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
    output: z.object({ hits: z.array(shortHitSchema), notices: z.array(z.string()) }),
    async run(memory, { query, limit, asOf }) {
      const { hits, notices } = await memory.recall(query, { limit, asOf: asOf || undefined });
      return { hits: hits.map((hit) => ({ subject: hit.subject, ...shortHit(hit) })), notices };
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
      citations: z.array(shortCitationSchema),
      notices: z.array(z.string()),
    }),
    async run(memory, { question, asOf }) {
      const { answer, abstain, citations, notices } = await memory.ask(question, { asOf: asOf || undefined });
      return { answer, abstain, citations: citations.map(shortCitation), notices };
    },
  }),
  history: defineTool({
    description: 'See how a memory changed, and the values before and after it, newest first.',
    readOnly: true,
    input: z.strictObject({ id }),
    output: z.object({ items: z.array(shortMemorySchema.extend({ changeReason: z.string() })) }),
    async run(memory, input) {
      const { items } = await memory.history(input.id, { limit: 20 });
      return { items: items.map((item) => ({ ...shortMemory(item), changeReason: item.changeReason })) };
    },
  }),
  remember: defineTool({
    description:
      'Keep something that will matter in later conversations, as a statement that can be understood on its own, such as "The user prefers tabs." If it would replace what a person said, it waits for their review.',
    readOnly: false,
    input: z.strictObject({ text: z.string(), kind: rememberOptionsSchema.shape.kind }),
    output: z.object({ results: z.array(shortOutcomeSchema) }),
    async run(memory, { text, kind }) {
      return { results: (await memory.remember(text, { kind })).results.map(shortOutcome) };
    },
  }),
  correct: defineTool({
    description:
      'Reword a memory that is wrong. If it was right and things have since changed, use remember.',
    readOnly: false,
    destructive: true,
    input: z.strictObject({ id, text: z.string().describe('The whole statement, corrected.') }),
    output: shortOutcomeSchema,
    run: async (memory, input) => shortOutcome(await memory.correct(input.id, input.text)),
  }),
  retract: defineTool({
    description: 'Mark a memory as no longer true. Its history is kept.',
    readOnly: false,
    destructive: true,
    input: z.strictObject({ id, reason: z.string().optional().describe('Why, for its history.') }),
    output: shortOutcomeSchema,
    run: async (memory, input) =>
      shortOutcome(await memory.retract(input.id, { reason: input.reason || undefined })),
  }),
  feedback: defineTool({
    description: 'Say whether following a memory helped or did harm. Rules gain or lose standing by it.',
    readOnly: false,
    input: z.strictObject({ id, verdict: feedbackSchema }),
    output: shortMemorySchema,
    run: async (memory, input) => shortMemory(await memory.feedback(input.id, input.verdict)),
  }),
};

function shortOutcome({ action, affected, claim, reason }: Outcome): z.input<typeof shortOutcomeSchema> {
  const id = affected[0]?.memoryId;
  if (action === 'held')
    return { action, claim, reason: `Not in effect until a person reviews it. ${reason}` };
  return id === undefined ? { action, claim, reason } : { action, id, claim };
}

function shortCitation({ quote, speaker, at, document }: Evidence): z.input<typeof shortCitationSchema> {
  return { quote, speaker: speaker ?? undefined, source: sourceOf(document), at: at ?? undefined };
}

function shortHit(hit: Hit): z.input<typeof shortHitSchema> {
  const { type, text } = hit;
  if (hit.type === 'memory') {
    const { claim: _claim, ...memory } = shortMemory(hit.memory);
    return { type, text, source: sourceOf(hit.memory.evidence[0]?.document), ...memory };
  }
  const { at, speaker, role, document } = hit.episode;
  const cautions = hit.outdated ? ['outdated'] : undefined;
  return {
    type,
    text,
    speaker: speaker ?? role,
    source: sourceOf(document),
    date: at?.slice(0, 10),
    cautions,
  };
}

function sourceOf(document: DocumentPlace | undefined): string | undefined {
  return document && describePlace(document);
}

function shortMemory(memory: Memory): z.input<typeof shortMemorySchema> {
  const { id, kind, claim, current, state } = memory;
  const cautions = cautionsOf([memory]).map((caution) => CAUTION_WORDS[caution]);
  if (!current) cautions.unshift(state === 'active' ? 'no longer current' : state);
  return {
    id,
    kind,
    claim,
    date: dayOf(memory) ?? undefined,
    cautions: cautions.length > 0 ? cautions : undefined,
  };
}
