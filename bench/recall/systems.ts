import { type Embedder, openStore, type Store } from '../../src/index.js';
import { type Chat, messagesOf } from '../data/chat.js';
import { plainBm25 } from '../peers/bm25.js';
import { MEM0, openMem0 } from '../peers/mem0.js';
import { loadChat } from '../shared/load-chat.js';
import { messageIds } from './scoring.js';

export const PLACES = 10;
const CONTEXT_TOKENS = 2_000;

export interface System {
  label: string;
  /** Takes in a chat, and gives a function from a question to the messages that count as found. */
  load(chat: Chat): Promise<(question: string) => Promise<string[]>>;
}

export interface Setup {
  database: string;
  embedder: Embedder;
}

/** The systems by the names that `--systems` takes. Sediment's all read one store. */
export function systemsFor({ database, embedder }: Setup): {
  systems: Record<string, System>;
  close(): Promise<void>;
} {
  const stores = new Map<string, Promise<Store>>();
  const storeWith = (key: string, options: object): Promise<Store> => {
    if (!stores.has(key)) stores.set(key, openStore({ database, embedder, ...options }));
    return stores.get(key) as Promise<Store>;
  };
  const recalling = (label: string, options: object): System => ({
    label,
    async load(chat) {
      const memory = await loadChat(await storeWith(label, options), chat);
      return async (question) =>
        messageIds((await memory.recall(question, { limit: PLACES, now: chat.now })).hits).slice(0, PLACES);
    },
  });

  const systems: Record<string, System> = {
    sediment: recalling('Sediment', {}),
    // A store of its own, so that no memory in it was decided with the help of vectors.
    keywords: recalling('Sediment, keywords only', { embedder: false, database: ':memory:' }),
    reranker: recalling('Sediment with the reranker', { reranker: true }),
    context: {
      label: `Sediment, inside a ${CONTEXT_TOKENS.toLocaleString('en')}-token context`,
      async load(chat) {
        const memory = await loadChat(await storeWith('Sediment', {}), chat);
        return async (question) =>
          messageIds((await memory.context(question, { tokens: CONTEXT_TOKENS, now: chat.now })).hits);
      },
    },
    mem0: {
      label: MEM0,
      async load(chat) {
        const mem0 = await openMem0(embedder);
        for (const message of messagesOf(chat)) await mem0.add(message);
        return (question) => mem0.search(question, PLACES);
      },
    },
    bm25: {
      label: 'Plain BM25',
      async load(chat) {
        const search = plainBm25(messagesOf(chat));
        return async (question) => search(question, PLACES);
      },
    },
  };
  return {
    systems,
    async close() {
      for (const store of stores.values()) await (await store).close();
    },
  };
}
