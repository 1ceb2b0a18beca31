import { parseInput } from '../../memory/parse-input.js';
import { buildContext } from '../../recall/context/build-context.js';
import { recall } from '../../recall/recall.js';
import {
  type ContextOptions,
  type ContextResult,
  contextOptionsSchema,
  querySchema,
  type RecallOptions,
  type RecallResult,
  recallOptionsSchema,
} from '../../recall/recall-schemas.js';
import type { Workspace } from '../../workspace.js';

export interface RecallMethods {
  /** The memories and messages that bear on a query, best first. None, when nothing does. */
  recall(query: string, options?: RecallOptions): Promise<RecallResult>;
  /** Text for a prompt, within a budget: the surface, and what the query recalls if there is one. */
  context(query?: string, options?: ContextOptions): Promise<ContextResult>;
}

export function recallMethods(workspace: Workspace): RecallMethods {
  return {
    recall: async (query, options = {}) =>
      recall(
        workspace,
        parseInput(querySchema, query, 'query'),
        parseInput(recallOptionsSchema, options, 'options'),
      ),
    context: async (query = '', options = {}) =>
      buildContext(
        workspace,
        parseInput(querySchema, query, 'query'),
        parseInput(contextOptionsSchema, options, 'options'),
      ),
  };
}
