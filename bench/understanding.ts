import { join } from 'node:path';
import { openOperations } from '../src/operations/index.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { choose } from './shared/choose.js';
import { printTable } from './shared/report.js';
import { scoreChanges } from './understanding/changes.js';
import { scoreDnli } from './understanding/dnli.js';
import { scoreFacts } from './understanding/fact-consolidation.js';
import type { Measure } from './understanding/measure.js';
import { scoreRecognizers } from './understanding/recognizers.js';
import { scoreScenarios } from './understanding/scenarios.js';

export default {
  summary: 'What the local engine keeps, and whether it notices a change',
  flags: {
    sets: { value: 'LIST', help: 'Of scenarios, changes, facts, dnli, recognizers (all)' },
    scenarios: {
      value: 'FILE',
      help: 'Score this file of scenarios, and nothing else unless --sets says so',
    },
    limit: { value: 'N', help: 'Only N pairs of DNLI and the shorter list of facts' },
    misses: { help: 'Print each scenario or pair that fails' },
  },
  async run(settings) {
    const models = { embedder: await cachingEmbedder() };
    const operations = await openOperations(models);
    const limit = settings.number('limit', Number.POSITIVE_INFINITY);
    const file = settings.text('scenarios');

    const sets: Record<string, () => Promise<Measure[]>> = {
      scenarios: () =>
        scoreScenarios(
          file ?? join(settings.data(), 'scenarios', 'scenarios.jsonl'),
          models,
          settings.isOn('misses'),
        ),
      changes: () => scoreChanges(settings.data(), models, settings.isOn('misses')),
      facts: () => scoreFacts(settings.data(), models, limit),
      dnli: () => scoreDnli(settings.data(), operations, limit),
      recognizers: () => scoreRecognizers(settings.data(), operations),
    };
    const measures = [];
    for (const score of choose(
      sets,
      settings.text('sets') ?? (file ? 'scenarios' : Object.keys(sets).join()),
    ))
      measures.push(...(await score()));
    printTable(`Understanding on the local engine, embedder ${models.embedder.id}`, measures);
    return measures;
  },
} satisfies Benchmark;
