import type { Tool } from 'ai';
import type { z } from 'zod';
import { parseInput } from '../../memory/parse-input.js';
import { nameSchema } from '../../memory/records/episode.js';
import type { Store } from '../../store/open-store.js';
import { agentOptionsSchema } from '../../store/schemas.js';
import { type AgentTool, agentTools } from '../agent-tools.js';

const optionsSchema = agentOptionsSchema.extend({
  /** The subject to use. The model can't choose another. */
  subject: nameSchema,
});
export type MemoryToolsOptions = z.input<typeof optionsSchema>;

type Tools = typeof agentTools;
type MemoryTools = {
  [Name in keyof Tools]: Tool<z.output<Tools[Name]['input']>, z.input<Tools[Name]['output']>>;
};

/**
 * AI SDK tools with which a model searches and changes memory. It takes the store, so that it can write as an agent.
 *
 * @example
 * streamText({ model, messages, tools: memoryTools(store, { subject: userId }) });
 */
export function memoryTools(store: Pick<Store, 'subject'>, options: MemoryToolsOptions): MemoryTools {
  const { subject, ...subjectOptions } = parseInput(optionsSchema, options, 'options');
  const memory = store.subject(subject, subjectOptions);
  const tools = Object.entries<AgentTool>(agentTools).map(([name, { description, input, run }]) => [
    name,
    { description, inputSchema: input, execute: (given: never) => run(memory, given) },
  ]);
  return Object.fromEntries(tools);
}
