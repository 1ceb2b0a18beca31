import { type Tool, tool } from 'ai';
import type { z } from 'zod';
import type { Store } from '../../store/open-store.js';
import { type AgentTool, agentTools } from '../agent-tools.js';

export interface MemoryToolsOptions {
  /** Whose memory. No input from the model can name another. */
  subject: string;
  scope?: string;
  speaker?: string;
  /** Lets the model replace what a person stated. Otherwise that waits for review. */
  trusted?: boolean;
}

type Tools = typeof agentTools;
type MemoryTools = {
  [Name in keyof Tools]: Tool<z.output<Tools[Name]['input']>, z.input<Tools[Name]['output']>>;
};

/** Tools with which a model searches and changes memory itself. It takes the store, so as to write as an agent. */
export function memoryTools(
  store: Pick<Store, 'subject'>,
  { subject, scope, speaker, trusted }: MemoryToolsOptions,
): MemoryTools {
  const memory = store.subject(subject, { scope, speaker, writer: trusted ? 'trusted_agent' : 'agent' });
  const tools = Object.entries<AgentTool>(agentTools).map(([name, { description, input, run }]) => [
    name,
    tool({ description, inputSchema: input, execute: (given) => run(memory, given) }),
  ]);
  return Object.fromEntries(tools);
}
