import { loadLocomo } from './data/locomo.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder, realEmbedder } from './shared/caching-embedder.js';
import { choose } from './shared/choose.js';
import { printTable } from './shared/report.js';
import { Fixtures } from './speed/fixtures.js';
import { type Figure, ROWS } from './speed/rows.js';

export default {
  summary: 'Speed of add, consolidate and recall on SQLite files, beside mem0',
  flags: {
    rows: { value: 'LIST', help: `Of ${Object.keys(ROWS).join(', ')} (all)` },
    size: {
      value: 'N',
      help: 'Messages in the main store (10000); the large ones have 10 and 100 times as many',
    },
    full: { help: 'Fill the stores of large and subjects by consolidating, not by copying rows; slow' },
  },
  async run(settings) {
    const rows = choose(ROWS, settings.text('rows') ?? Object.keys(ROWS).join());
    const sizes = { size: settings.number('size', 10_000), full: settings.isOn('full') };
    const fixtures = new Fixtures(loadLocomo(settings.data()), await realEmbedder(), await cachingEmbedder());
    const figures: Figure[] = [];
    for (const row of rows) figures.push(...(await row(fixtures, sizes)));
    printTable('Speed, with every query embedded afresh', figures);
    return figures;
  },
} satisfies Benchmark;
