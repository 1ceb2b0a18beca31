import { LRUCache } from 'lru-cache';
import { stableId } from '../formats/names.js';
import { limits } from '../memory/limits.js';
import { cleanText } from '../memory/text/clean-text.js';
import type { ContextOptions } from '../recall/recall-schemas.js';
import type { AddOptions, AddResult } from '../store/methods/writing.js';
import type { StoreInternals } from '../store/open-store.js';
import type { SubjectOptions } from '../store/schemas.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import { latestExchange, queryOf, type Turn } from './chat-turns.js';

const MAX_CACHED_CHARACTERS = 8_000_000;
const CACHED_MS = 10 * 60_000;

/** One request to a chat API, which repeats all the turns so far. */
export interface Chat {
  subject: string;
  memory: SubjectMemory;
  options: SubjectOptions & AddOptions & Pick<ContextOptions, 'tokens' | 'where'>;
  turns: Turn[];
  /** The request follows a tool call, and not a new message from the user. */
  continuesLoop: boolean;
}

/** Decides what the chat proxy recalls for a request, and what it stores afterwards. */
export class ChatMemory {
  readonly #contexts = new LRUCache<string, { text: string; generations: string[] }>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: ({ text }) => text.length + 100,
    ttl: CACHED_MS,
    ttlAutopurge: true,
  });

  constructor(private readonly store: StoreInternals) {}

  /**
   * The context for a request. The steps of a tool loop share one, so that the prompt's prefix doesn't change. An erasure
   * by any process invalidates it, so that erased words are not sent to the model again.
   */
  async recall({ subject, memory, options, turns, continuesLoop }: Chat): Promise<string> {
    const { gate, storage } = this.store;
    const { alsoRead = [], tokens, where } = options;
    const query = queryOf(turns);
    const key = stableId(subject, JSON.stringify(options), query);
    const generations = await gate.run(() =>
      storage.search.generations(storage.database, [subject, ...alsoRead]),
    );
    const cached = continuesLoop ? this.#contexts.get(key) : undefined;
    // An extra generation only means that a subject has had its first message. A missing one means an erasure.
    if (cached?.generations.every((generation) => generations.includes(generation))) return cached.text;
    const { text } = await memory.context(query, { tokens, where });
    this.#contexts.set(key, { text, generations });
    return text;
  }

  /** Stores a request's turns and the reply. A chat without a name adds its latest exchange to the day's conversation. */
  capture({ memory, options: { conversation, metadata }, turns }: Chat, reply: string): Promise<AddResult> {
    const all: Turn[] = [...turns, { role: 'assistant', content: reply }];
    const messages = conversation ? all : latestWithIds(all);
    return memory.add(messages.slice(-limits.messagesPerAdd), {
      conversation: conversation ?? `chat-${this.store.clock().toISOString().slice(0, 10)}`,
      metadata,
    });
  }
}

/**
 * The latest exchange, with ids that are the same in a retry and at each step of a tool loop. An id is a hash of the
 * turn's words and of the lengths of the earlier turns, which distinguish chats without holding their words. The words
 * are cleaned first, so that an id can't be used to test guesses at a secret.
 */
function latestWithIds(turns: Turn[]): (Turn & { id: string })[] {
  const latest = latestExchange(turns);
  const lengths = turns.map(({ content }) => content.length);
  let before = stableId(lengths.slice(0, -latest.length).join());
  return latest.map((turn) => {
    const words = cleanText(turn.content);
    const id = stableId(before, turn.role, words);
    before = stableId(before, words.length);
    return { ...turn, id };
  });
}
