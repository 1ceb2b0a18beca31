import { extractBareClaims } from '../consolidate/extraction/card-extractor.js';
import { withLocalFallback } from '../consolidate/extraction/local-fallback.js';
import { modelExtractor } from '../consolidate/extraction/model-extractor.js';
import { compareOpenPairs, verifyClaims } from '../consolidate/follow-up-questions.js';
import { writePoints } from '../consolidate/surface.js';
import type { ModelBackend } from '../engine/open-backend.js';
import { nameKey } from '../memory/records/statement.js';
import { differInDetail } from '../memory/rules/grounding.js';
import { fillByModel } from '../recall/profile/fill-by-model.js';
import type { Engine, Extractor, LocalEngine } from '../roles.js';

/** How many tokens of episodes a tuned model reads in one call. */
const CARD_BATCH_TOKENS = 1_500;
/** A tuned model compares only the first few pairs, since each costs a call. */
const CARD_MAX_PAIRS = 3;
const RELATED_MEMORIES = 12;

/** A general model, with our own prompts. */
export function modelEngine(backend: ModelBackend, local: LocalEngine, language?: string): Engine {
  const { model } = backend;
  const { extract, batchTokens } = modelExtractor(model);
  return {
    ...promptedEngine(backend, local),
    batchTokens,
    extract: withLocalFallback(extract),
    refine: extract,
    agent: model,
    research: backend.research,
    fillField: fillByModel(model),
    verify: (claims, options) => verifyClaims(model, claims, options?.signal),
    compare: async (pairs, options) =>
      compareOpenPairs(model, pairs, await local.compare(pairs, options), options?.signal),
    comparesInBulk: true,
    // If no claim has changed, the earlier surface is reused without a call.
    writeSurface: async (memories, earlier, options) =>
      earlier ?? writePoints(model, memories, language, options?.signal),
  };
}

/** A model that is tuned on a task card, and follows no other prompt. */
export function cardEngine(backend: ModelBackend, local: LocalEngine): Engine {
  const { operations } = backend;
  const extract: Extractor = (workspace, batch, options) =>
    extractBareClaims(workspace, batch, operations, options);
  return {
    ...promptedEngine(backend, local),
    batchTokens: CARD_BATCH_TOKENS,
    extract: withLocalFallback(extract),
    refine: extract,
    async compare(pairs, options) {
      const comparisons = await local.compare(pairs, options);
      for (const [index, { earlier: a, later: b }] of pairs.slice(0, CARD_MAX_PAIRS).entries()) {
        const { verdict, confidence } = await operations.reconcile({ a, b }, options);
        // A model may call "20 seats" and "30 seats" the same, and the second would be lost.
        if (verdict !== 'duplicate' || !differInDetail(a.text, b.text))
          comparisons[index] = { verdict, confidence };
      }
      return comparisons;
    },
  };
}

/** The roles that both kinds of model fill in the same way. */
function promptedEngine({ model, operations }: ModelBackend, local: LocalEngine): Engine {
  return {
    ...local,
    local,
    name: model.name,
    relatedMemories: RELATED_MEMORIES,
    isMetered: true,
    parseQuery: operations.query,
    answer: operations.answer,
    async generalise(items, options) {
      // The model sees only the text, so a superseded memory is marked in it.
      const memories = items.map((item) =>
        item.supersededBy ? { ...item, text: `${item.text} (no longer true)` } : item,
      );
      return (await operations.consolidate({ memories }, options)).insights;
    },
    async summarise(memories, names, options) {
      const { summary, date_range: range } = await operations.compact({ memories }, options);
      const keepsNames = names.every((name) => nameKey(summary).includes(nameKey(name)));
      const keepsDates = range.start === memories[0]?.date && range.end === memories.at(-1)?.date;
      if (summary.trim() !== '' && keepsNames && keepsDates) return { summary, notices: [] };
      const notices = ["A model's summary lost a name or a date, so the local engine wrote that one."];
      return { ...(await local.summarise(memories, names, options)), notices };
    },
  };
}
