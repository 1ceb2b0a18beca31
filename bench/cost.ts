import { openStore } from '../src/index.js';
import { estimateTokens } from '../src/memory/text/tokens.js';
import { openOperations } from '../src/operations/index.js';
import { standInModel } from './cost/stand-in-model.js';
import { messagesOf } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import type { Benchmark } from './shared/benchmark.js';
import { choose } from './shared/choose.js';
import { printTable, progress } from './shared/report.js';

/** How often the host consolidates: after so many messages of a session, or only at the very end. */
const PACES: Record<string, { label: string; every?: number }> = {
  once: { label: 'once, at the end' },
  session: { label: 'after each session', every: Number.POSITIVE_INFINITY },
  exchange: { label: 'after every two messages', every: 2 },
};

export default {
  summary: 'Language-model calls and tokens for one LoCoMo conversation',
  flags: {
    chat: { value: 'N', help: 'Which conversation (0)' },
    paces: { value: 'LIST', help: 'Of once, session, exchange (all)' },
    model: { value: 'NAME', help: 'A real model, as provider:name, which is billed (a stand-in)' },
    url: { value: 'URL', help: "That model's server" },
  },
  async run(settings) {
    const chat = loadLocomo(settings.data())[settings.number('chat', 0)];
    if (!chat) throw new Error('--chat: LoCoMo has no such conversation.');
    const local = await openOperations();
    const model = settings.text('model') ?? standInModel(local);

    const rows = [];
    for (const { label, every } of choose(PACES, settings.text('paces') ?? 'once,session,exchange')) {
      progress(label);
      const store = await openStore({
        database: ':memory:',
        embedder: false,
        model,
        modelUrl: settings.text('url'),
      });
      const memory = store.subject(chat.id);
      for (const { id, messages } of chat.conversations) {
        const step = Math.min(every ?? messages.length, messages.length);
        for (let from = 0; from < messages.length; from += step) {
          await memory.add(messages.slice(from, from + step), { conversation: id });
          if (every) await memory.consolidate();
        }
      }
      const { pending, paused, failedBatches } = await memory.consolidate();
      if (pending > 0)
        throw new Error(`${pending} messages were not read. ${paused?.message ?? failedBatches[0]?.error}`);
      const { total } = await memory.usage();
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
