import type { LocalOperation } from './local-operation.js';

export const query: LocalOperation<'query'> = async ({ question }) => ({
  expanded_queries: [question],
  temporal_constraints: { after: null, before: null },
  type_filters: [],
  entities: [],
  intent: 'lookup',
});
