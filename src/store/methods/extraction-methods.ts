import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { ConsolidationReport } from '../../memory/reports/status.js';
import { readUsage } from '../../models/usage/read-usage.js';
import type { Usage } from '../../models/usage/usage.js';
import type { Workspace } from '../../workspace.js';
import {
  type ApplyExtractionOptions,
  applyExtractionOptionsSchema,
  type ExtractionPrompt,
  extractionReplySchema,
  type UsageOptions,
  usageOptionsSchema,
} from '../schemas/extraction-schemas.js';
import { longRunningShape } from '../schemas/shared-schemas.js';
import { requirePerson } from './require-person.js';

export interface ExtractionMethods {
  /** The prompt for the next batch of unread messages, to run on a model of your own. Null when none waits. */
  extractionPrompt(): Promise<ExtractionPrompt | null>;
  /** Checks and decides an extraction that was written elsewhere, as if the store's own model had replied so. */
  applyExtraction(
    reply: string | object,
    options?: ApplyExtractionOptions & LongRunning,
  ): Promise<ConsolidationReport>;
  /** This subject's language-model calls and tokens, by day, model and purpose. */
  usage(options?: UsageOptions): Promise<Usage>;
}

export function extractionMethods(workspace: Workspace): ExtractionMethods {
  return {
    async extractionPrompt() {
      const { promptForOutside } = await import('../../consolidate/extraction/outside/prompt-for-outside.js');
      return promptForOutside(workspace);
    },
    async applyExtraction(reply, options = {}) {
      // What it stages counts as the speaker's own word, which an agent's write never does.
      requirePerson(workspace, 'hand in an extraction');
      const { applyReply } = await import('../../consolidate/extraction/outside/apply-reply.js');
      return applyReply(
        workspace,
        parseInput(extractionReplySchema, reply, 'reply'),
        parseInput(applyExtractionOptionsSchema.extend(longRunningShape), options, 'options'),
      );
    },
    usage: async (options = {}) =>
      readUsage(workspace, parseInput(usageOptionsSchema, options, 'options').days),
  };
}
