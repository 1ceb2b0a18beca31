import { type Backend, type EngineOptions, openBackend } from '../engine/open-backend.js';
import type { Binding } from '../ledger/binding.js';
import { fitPoints, pointOf } from '../memory/records/surface.js';
import type { Encoders } from '../models/encoder-interfaces.js';
import type { Engine, LocalEngine } from '../roles.js';

const LOCAL_BATCH_TOKENS = 6_000;

/**
 * Builds the engine from the options; no other code knows which kind it is. Returns a function that gives the engine
 * for a subject, since model calls are metered by subject.
 */
export async function composeEngine(
  options: EngineOptions & { language?: string },
  encoders: Encoders,
): Promise<(binding: Binding) => Engine> {
  const backend = await openBackend(options, encoders);
  const local = localEngine(backend.local);
  const localOnly = { ...local, local };
  if (backend.kind === 'local') return () => localOnly;
  // Imported lazily, so that hooks start faster.
  const { cardEngine, modelEngine } = await import('./model-engines.js');
  const compose = backend.kind === 'card' ? cardEngine : modelEngine;
  return (binding) => compose(backend.meteredFor(binding), local, options.language);
}

function localEngine(local: Backend['local']): LocalEngine {
  return {
    name: 'local',
    batchTokens: LOCAL_BATCH_TOKENS,
    relatedMemories: 0,
    isMetered: false,
    async extract(workspace, batch, options) {
      const { extractLocally } = await import('../consolidate/extraction/local-extractor.js');
      return extractLocally(workspace, batch, (input) => local.read(input, options));
    },
    compare: local.compare,
    parseQuery: local.query,
    answer: local.answer,
    async fillField(request, options) {
      const { fillByAnswering } = await import('../recall/profile/fill-by-answering.js');
      return fillByAnswering(local.answer)(request, options);
    },
    generalise: async (memories, options) => (await local.consolidate({ memories }, options)).insights,
    summarise: async (memories, _names, options) => ({
      summary: (await local.compact({ memories }, options)).summary,
      notices: [],
    }),
    writeSurface: async (memories) => fitPoints(memories.map(pointOf)),
    read: (turns, options) => local.extract({ turns }, options),
    describe: (statements, registry, options) => local.describe({ statements, registry }, options),
    support: local.support,
    order: local.temporal,
  };
}
