import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Embedder } from '../../src/index.js';
import type { ChatMessage } from '../data/chat.js';
import { progress } from '../shared/report.js';
import { scratchPath } from '../shared/scratch.js';

export const MEM0 = 'mem0 open source, no language model';

const FOLDER = fileURLToPath(new URL('mem0', import.meta.url));
const USER = 'subject';

interface Mem0Memory {
  add(messages: { role: string; content: string }[], options: object): Promise<unknown>;
  search(query: string, options: object): Promise<{ results: { metadata: { messageId: string } }[] }>;
}

export interface Mem0 {
  add(message: ChatMessage): Promise<void>;
  /** The ids of the best messages. */
  search(query: string, limit: number): Promise<string[]>;
}

/** An empty mem0 store for one subject, on the same embedder as Sediment. */
export async function openMem0(embedder: Embedder): Promise<Mem0> {
  const embed = async (texts: string[], purpose: 'query' | 'document'): Promise<number[][]> =>
    (await embedder.embed(texts, purpose)).map(({ vector }) => Array.from(vector));
  const [probe = []] = await embed(['size'], 'document');
  const memory = new (loadMem0().Memory)({
    embedder: {
      provider: 'langchain',
      config: {
        model: {
          embedQuery: async (text: string) => (await embed([text], 'query'))[0],
          embedDocuments: (texts: string[]) => embed(texts, 'document'),
        },
      },
    },
    llm: {
      provider: 'langchain',
      config: { model: { invoke: () => Promise.reject(new Error('mem0 called a language model.')) } },
    },
    vectorStore: {
      provider: 'memory',
      config: { collectionName: 'messages', dimension: probe.length, dbPath: scratchPath('mem0.db') },
    },
    historyStore: { provider: 'sqlite', config: { historyDbPath: scratchPath('mem0-history.db') } },
  });

  return {
    async add({ id, role, name, content, at }) {
      const text = `[${at.slice(0, 10)}] ${name ?? role}: ${content}`;
      await memory.add([{ role: 'user', content: text }], {
        userId: USER,
        infer: false,
        metadata: { messageId: id },
      });
    },
    async search(query, limit) {
      const { results } = await memory.search(query, {
        filters: { user_id: USER },
        topK: limit,
        threshold: 0,
      });
      return results.map(({ metadata }) => metadata.messageId);
    },
  };
}

function loadMem0(): { Memory: new (config: object) => Mem0Memory } {
  if (!existsSync(join(FOLDER, 'node_modules', 'mem0ai'))) {
    progress(`installing mem0 in ${FOLDER}`);
    // Its peers, better-sqlite3 and compromise, are found in Sediment's own node_modules.
    const flags = ['--legacy-peer-deps', '--ignore-scripts', '--no-package-lock', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', '--prefix', FOLDER, ...flags], { stdio: ['ignore', 2, 2] });
  }
  process.env.MEM0_TELEMETRY = 'false';
  process.env.MEM0_DIR ??= scratchPath('mem0');
  // Its ES module build silently loses its stemmer.
  return createRequire(join(FOLDER, 'package.json'))('mem0ai/oss');
}
