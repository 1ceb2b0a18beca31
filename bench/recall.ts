import { loadBeam } from './data/beam.js';
import type { Chat } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import { loadLongMemEval } from './data/longmemeval.js';
import { byCategory, type Outcome, shareFound, summarise } from './recall/scoring.js';
import { PLACES, type System, systemsFor } from './recall/systems.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { choose } from './shared/choose.js';
import { printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

const SETS: Record<string, { label: string; load(data: string): Chat[] }> = {
  locomo: { label: 'LoCoMo', load: loadLocomo },
  beam: { label: 'BEAM', load: loadBeam },
  pooled: { label: 'Pooled LongMemEval evidence', load: loadLongMemEval },
};

export default {
  summary: `Recall@${PLACES} on public conversations, beside mem0 and plain BM25`,
  flags: {
    sets: { value: 'LIST', help: 'Of locomo, beam, pooled (locomo,beam)' },
    systems: {
      value: 'LIST',
      help: 'Of sediment, keywords, context, reranker, mem0, bm25 (all but reranker)',
    },
    chats: { value: 'N', help: 'Only the first N chats of each set' },
    database: { value: 'PATH|URL', help: "Sediment's store, which a later run can use again (a new file)" },
    embedder: { value: 'NAME', help: 'Another embedder, for Sediment and mem0 alike' },
  },
  async run(settings) {
    const sets = choose(SETS, settings.text('sets') ?? 'locomo,beam');
    const data = settings.data();
    const embedder = await cachingEmbedder(settings.text('embedder'));
    const { systems, close } = systemsFor({
      embedder,
      database: settings.text('database') ?? scratchPath('recall.db'),
    });
    const chosen = choose(systems, settings.text('systems') ?? 'sediment,keywords,context,mem0,bm25');

    const figures = [];
    for (const { label, load } of sets) {
      const chats = load(data).slice(0, settings.number('chats', Number.POSITIVE_INFINITY));
      const results = [];
      for (const system of chosen)
        results.push({ system: system.label, outcomes: await measure(system, chats) });
      const questions = results[0]?.outcomes.length;
      const rows = results.map(({ system, outcomes }) => ({ system, ...summarise(outcomes) }));
      const categories = results.map(({ system, outcomes }) => ({ system, ...byCategory(outcomes) }));
      printTable(`${label}: recall@${PLACES}, n = ${questions}, embedder ${embedder.id}`, rows);
      printTable(`${label}, by category`, categories);
      figures.push({ set: label, questions, embedder: embedder.id, rows, categories });
    }
    await close();
    return figures;
  },
} satisfies Benchmark;

async function measure(system: System, chats: Chat[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const [number, chat] of chats.entries()) {
    progress(`${system.label}: ${chat.id}`);
    const find = await system.load(chat);
    for (const { text, category, evidence } of chat.questions) {
      if (category === 'adversarial' || evidence.length === 0) continue;
      outcomes.push({ category, tuned: number % 2 === 0, share: shareFound(evidence, await find(text)) });
    }
  }
  return outcomes;
}
