import { fileURLToPath } from 'node:url';
import { openStore, type SubjectMemory } from '../src/index.js';
import { readJson } from './data/chat.js';
import type { Benchmark } from './shared/benchmark.js';
import { printTable } from './shared/report.js';

interface Facts {
  /** In English, in the order of each language's pairs. */
  questions: string[];
  languages: Record<string, [statement: string, question: string][]>;
}

const EMBEDDERS = {
  'Keywords only': false,
  Default: undefined,
  Multilingual: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
} as const;

export default {
  summary: 'Recall by meaning outside English, with the default and the multilingual embedder',
  async run() {
    const { questions, languages } = readJson<Facts>(
      fileURLToPath(new URL('languages/facts.json', import.meta.url)),
    );
    const rows = [];
    for (const [label, embedder] of Object.entries(EMBEDDERS)) {
      const store = await openStore({ database: ':memory:', embedder });
      const row: Record<string, string | number> = { embedder: label };
      let fromEnglish = 0;
      for (const [language, pairs] of Object.entries(languages)) {
        const memory = store.subject(language);
        for (const [index, [content]] of pairs.entries()) {
          await memory.add([{ id: `${index}`, role: 'user', content }], { conversation: `${index}` });
        }
        await memory.consolidate();
        row[language] = await foundFirst(
          memory,
          pairs.map(([, question]) => question),
        );
        fromEnglish += await foundFirst(memory, questions);
      }
      rows.push({ ...row, 'asked in English': fromEnglish / Object.keys(languages).length });
      await store.close();
    }
    printTable(`Questions out of ${questions.length} whose statement comes first`, rows);
    return rows;
  },
} satisfies Benchmark;

async function foundFirst(memory: SubjectMemory, questions: string[]): Promise<number> {
  let found = 0;
  for (const [index, question] of questions.entries()) {
    const [hit] = (await memory.recall(question, { only: 'episodes' })).hits;
    if (hit?.type === 'episode' && hit.episode.externalId === `${index}`) found++;
  }
  return found;
}
