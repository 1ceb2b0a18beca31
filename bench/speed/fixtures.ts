import { type Embedder, openStore } from '../../src/index.js';
import { type Chat, messagesOf } from '../data/chat.js';
import { type Mem0, openMem0 } from '../peers/mem0.js';
import { progress, timed } from '../shared/report.js';
import { scratchPath } from '../shared/scratch.js';
import { addAll, history } from './history.js';

export const SUBJECT = 'subject';

/** The stores that rows share. Each is built once, by the first row that needs it. */
export class Fixtures {
  readonly #stores = new Map<number, string>();
  readonly #peers = new Map<number, { mem0: Mem0; perSecond: number }>();

  constructor(
    readonly chats: Chat[],
    readonly real: Embedder,
    readonly caching: Embedder,
  ) {}

  /** The file of a store whose one subject has `size` consolidated messages. */
  async consolidated(size: number): Promise<string> {
    const known = this.#stores.get(size);
    if (known) return known;
    const database = scratchPath('speed.db');
    await this.grow(database, [SUBJECT], 0, size);
    return this.keep(size, database);
  }

  keep(size: number, database: string): string {
    this.#stores.set(size, database);
    return database;
  }

  /** Adds messages `from` up to `to` of the history to each subject, and consolidates them. */
  async grow(database: string, subjects: string[], from: number, to: number): Promise<void> {
    progress(`loading ${(subjects.length * (to - from)).toLocaleString('en')} messages`);
    const store = await openStore({ database, embedder: this.caching });
    const conversations = history(this.chats, from, to);
    for (const subject of subjects) {
      await addAll(store.subject(subject), conversations);
      await store.subject(subject).consolidate();
    }
    await store.close();
  }

  /** mem0 with `size` messages, and the rate at which it embedded and stored them. */
  async mem0(size: number): Promise<{ mem0: Mem0; perSecond: number }> {
    const known = this.#peers.get(size);
    if (known) return known;
    progress(`adding ${size.toLocaleString('en')} messages to mem0`);
    const mem0 = await openMem0(this.real);
    const messages = messagesOf({ conversations: history(this.chats, 0, size) });
    const elapsed = await timed(async () => {
      for (const message of messages) await mem0.add(message);
    });
    const peer = { mem0, perSecond: (1000 * size) / elapsed };
    this.#peers.set(size, peer);
    return peer;
  }
}
