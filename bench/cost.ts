import { openStore, type SubjectMemory } from '../src/index.js';
import { estimateTokens } from '../src/memory/text/tokens.js';
import { openOperations } from '../src/operations/index.js';
import { standInModel } from './cost/stand-in-model.js';
import { messagesOf } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import type { Benchmark } from './shared/benchmark.js';
import { choose } from './shared/choose.js';
import { printTable, progress } from './shared/report.js';

interface Pace {
  label: string;
  afterExchange?(memory: SubjectMemory): Promise<unknown>;
  afterSession?(memory: SubjectMemory): Promise<unknown>;
}

/** What the middleware calls after each exchange and each wait, and what a server's or a worker's turn does. */
const batched = (memory: SubjectMemory) => memory.consolidate({ batched: true });
const everything = (memory: SubjectMemory) => memory.consolidate();

const PACES: Record<string, Pace> = {
  default: { label: 'turn by turn, with the defaults', afterExchange: batched, afterSession: batched },
  once: { label: 'once, at the end' },
  exchange: { label: 'turn by turn, without batching', afterExchange: everything },
};

/** LoCoMo dates its sessions, but not their messages. */
const EXCHANGE_MS = 60_000;
const SILENCE_MS = 3_600_000;

export default {
  summary: 'Language-model calls and tokens for one LoCoMo conversation',
  flags: {
    chat: { value: 'N', help: 'Which conversation (0)' },
    paces: { value: 'LIST', help: 'Of default, once, exchange (all)' },
    model: { value: 'NAME', help: 'A real model, as provider:name, which is billed (a stand-in)' },
    url: { value: 'URL', help: "That model's server" },
  },
  async run(settings) {
    const chat = loadLocomo(settings.data())[settings.number('chat', 0)];
    if (!chat) throw new Error('--chat: LoCoMo has no such conversation.');
    const local = await openOperations();
    const model = settings.text('model') ?? standInModel(local);

    const rows = [];
    for (const { label, ...pace } of choose(PACES, settings.text('paces') ?? 'default,once,exchange')) {
      progress(label);
      let now = 0;
      const store = await openStore({
        database: ':memory:',
        embedder: false,
        model,
        clock: () => new Date(now),
        modelUrl: settings.text('url'),
      });
      const memory = store.subject(chat.id);
      for (const { id, messages } of chat.conversations) {
        now = Date.parse(messages[0]?.at ?? chat.now);
        for (let from = 0; from < messages.length; from += 2, now += EXCHANGE_MS) {
          await memory.add(messages.slice(from, from + 2), { conversation: id });
          await pace.afterExchange?.(memory);
        }
        now += SILENCE_MS;
        await pace.afterSession?.(memory);
      }
      const { pending, paused, failedBatches } = await memory.consolidate();
      if (pending > 0)
        throw new Error(`${pending} messages were not read. ${paused?.message ?? failedBatches[0]?.error}`);
      const { total } = await memory.usage({ days: 3_660 });
      const { memories } = await memory.status();
      rows.push({
        consolidated: label,
        calls: total.calls,
        'tokens in': total.inputTokens,
        'tokens out': total.outputTokens,
        memories,
      });
      await store.close();
    }
    await local.close();

    const messages = messagesOf(chat);
    const tokens = messages.reduce((sum, { content }) => sum + estimateTokens(content), 0);
    const sessions = chat.conversations.length;
    printTable(
      `${chat.id}: ${messages.length} messages in ${sessions} sessions, about ${tokens} tokens`,
      rows,
    );
    return { chat: chat.id, messages: messages.length, sessions, tokens, rows };
  },
} satisfies Benchmark;
