import { z } from 'zod';
import { episodeSchema } from './episode.js';

export const codingSessionSchema = z.object({
  conversation: z.string(),
  scope: z.string(),
  branch: z.string().nullable().describe('The branch on which it ended.'),
  request: episodeSchema.describe('The first prompt that names something, or else its last message.'),
  last: episodeSchema.describe('The last message of the user or the agent.'),
  files: z.array(z.string()).describe('Those that it edited, the latest first.'),
  todos: z.array(z.string()).describe('Those that it left open.'),
  failing: z.array(z.string()).describe('The commands that it left failing.'),
});
/** A coding agent's session, and where it stopped. */
export type CodingSession = z.infer<typeof codingSessionSchema>;
