import { join } from 'node:path';
import { openStore } from '../../src/index.js';
import { readJson } from '../data/chat.js';
import { loadChat } from '../shared/load-chat.js';
import { mean } from '../shared/report.js';
import type { Measure, Models } from './measure.js';

interface Row {
  context: string;
  questions: string[];
  answers: string[][];
  metadata: { source: string };
}

const START = Date.parse('2025-01-01T00:00:00Z');

/** Whether the first hit holds the later of two conflicting facts (MemoryAgentBench, MIT; single-hop rows). */
export async function scoreFacts(data: string, models: Models, limit: number): Promise<Measure[]> {
  const rows = readJson<Row[]>(join(data, 'factconsolidation', 'facts.json'));
  const singleHop = rows.filter(({ metadata }) => metadata.source.includes('_sh_'));
  const measures = [];
  for (const { context, questions, answers, metadata } of singleHop.slice(
    0,
    Number.isFinite(limit) ? 1 : 2,
  )) {
    const messages = [...context.matchAll(/^\d+\. (.+)$/gm)].map(([, content = ''], index) => ({
      id: String(index),
      role: 'user' as const,
      content,
      at: new Date(START + index * 60_000).toISOString(),
    }));
    const store = await openStore({ database: ':memory:', ...models });
    const memory = await loadChat(store, { id: 'facts', conversations: [{ id: 'list', messages }] });
    const scores = [];
    for (const [index, question] of questions.entries()) {
      const first = (await memory.recall(question)).hits[0]?.text.toLowerCase() ?? '';
      scores.push(Number(answers[index]?.some((answer) => first.includes(answer.toLowerCase()))));
    }
    await store.close();
    const size = metadata.source.split('_').at(-1);
    measures.push({ measure: `FactConsolidation: ${size}`, score: mean(scores), n: scores.length });
  }
  return measures;
}
