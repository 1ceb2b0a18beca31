import { join } from 'node:path';
import { type AskResult, openStore, type Store } from '../src/index.js';
import { cachingReader } from './answers/caching-reader.js';
import { givesValue, tokenF1 } from './answers/scoring.js';
import { type Chat, type Question, readJson } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import { loadLongMemEvalApart } from './data/longmemeval.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { choose } from './shared/choose.js';
import { loadChat } from './shared/load-chat.js';
import { mean, printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

interface Outcome {
  question: Question;
  result: AskResult;
  /** Constants were chosen on the even chats. */
  tuned: boolean;
}

type Row = Record<string, string | number | undefined>;

interface QuestionSet {
  label: string;
  load(data: string): Chat[];
  score(outcomes: Outcome[], data: string): Row[];
}

const SETS: Record<string, QuestionSet> = {
  locomo: { label: 'LoCoMo', load: loadLocomo, score: scoreLocomo },
  updates: {
    label: 'LongMemEval knowledge updates, evidence only',
    load: (data) =>
      loadLongMemEvalApart(data).filter(({ questions }) => questions[0]?.category === 'knowledge-update'),
    score: scoreLongMemEval,
  },
  longmemeval: { label: 'LongMemEval, evidence only', load: loadLongMemEvalApart, score: scoreLongMemEval },
};

export default {
  summary: 'How often `ask` is right, and abstains when it should',
  flags: {
    sets: { value: 'LIST', help: 'Of locomo, updates, longmemeval (locomo,updates)' },
    chats: { value: 'N', help: 'Only the first N chats of each set' },
    database: { value: 'PATH|URL', help: 'The store, which a later run can use again (a new file)' },
    model: { value: 'PROVIDER:NAME', help: 'Answer with a language model. Memories are still made locally' },
    'model-url': { value: 'URL', help: "That model's server" },
    'no-reader': { help: 'Answer with whole sentences' },
  },
  async run(settings) {
    const sets = choose(SETS, settings.text('sets') ?? 'locomo,updates');
    const data = settings.data();
    const shared = {
      database: settings.text('database') ?? scratchPath('answers.db'),
      embedder: await cachingEmbedder(),
    };
    const model = settings.text('model');
    const reader = !model && !settings.isOn('no-reader') && (await cachingReader());
    const writing = await openStore(shared);
    const asking = await openStore({ ...shared, reader, model, modelUrl: settings.text('model-url') });
    const engine = model ?? (reader === false ? 'whole sentences' : 'the local reader');

    const figures = [];
    for (const { label, load, score } of sets) {
      const chats = load(data).slice(0, settings.number('chats', Number.POSITIVE_INFINITY));
      const outcomes: Outcome[] = [];
      for (const [number, chat] of chats.entries()) {
        progress(chat.id);
        await loadChat(writing, chat);
        outcomes.push(...(await askAll(asking, chat, number % 2 === 0)));
      }
      const rows = score(outcomes, data);
      printTable(`${label}, answered by ${engine}`, rows);
      figures.push({ set: label, engine, rows });
    }
    await Promise.all([writing.close(), asking.close()]);
    return figures;
  },
} satisfies Benchmark;

async function askAll(store: Store, chat: Chat, tuned: boolean): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const question of chat.questions) {
    const result = await store.subject(chat.id).ask(question.text, { now: chat.now });
    outcomes.push({ question, result, tuned });
  }
  return outcomes;
}

function scoreLocomo(outcomes: Outcome[], data: string): Row[] {
  const audit = readJson<{ question_id: string; error_type: string }[]>(join(data, 'locomo', 'audit.json'));
  const wrong = new Set(
    audit.flatMap((entry) => (entry.error_type === 'WRONG_CITATION' ? [] : entry.question_id)),
  );
  const f1 = ({ question, result }: Outcome): number =>
    result.abstain ? 0 : tokenF1(result.answer, question.answer ?? '');
  const answerable = outcomes.filter(({ question }) => question.category !== 'adversarial');
  const adversarial = outcomes.filter(({ question }) => question.category === 'adversarial');
  return [
    rowOf('Token F1, categories 1-4', answerable, f1),
    rowOf(
      '  without the answers that the audit disputes',
      answerable.filter(({ question }) => !wrong.has(question.id)),
      f1,
    ),
    ...byCategory(answerable).map(([category, some]) => rowOf(`  ${category}`, some, f1)),
    rowOf('Abstains on category 5', adversarial, abstains),
    rowOf('Abstains on categories 1-4', answerable, abstains),
  ];
}

function scoreLongMemEval(outcomes: Outcome[]): Row[] {
  const right = ({ question, result }: Outcome): number =>
    Number(!result.abstain && givesValue(result.answer, question.answer ?? ''));
  const answerable = outcomes.filter(({ question }) => question.answer !== undefined);
  const unanswerable = outcomes.filter(({ question }) => question.answer === undefined);
  const rows = [
    ...byCategory(answerable).map(([category, some]) => rowOf(`Gives the value: ${category}`, some, right)),
    rowOf('Abstains where the evidence has no answer', unanswerable, abstains),
  ];
  // This set has no untouched half.
  return rows.map(({ measure, n, all }) => ({ measure, n, all }));
}

function abstains({ result }: Outcome): number {
  return Number(result.abstain);
}

function byCategory(outcomes: Outcome[]): [string, Outcome[]][] {
  const categories = [...new Set(outcomes.map(({ question }) => question.category))].sort();
  return categories.map((category) => [
    category,
    outcomes.filter(({ question }) => question.category === category),
  ]);
}

function rowOf(measure: string, outcomes: Outcome[], score: (outcome: Outcome) => number): Row {
  const over = (some: Outcome[]): string | undefined =>
    some.length > 0 ? mean(some.map(score)).toFixed(3) : undefined;
  return {
    measure,
    n: outcomes.length,
    all: over(outcomes),
    'tuned half': over(outcomes.filter(({ tuned }) => tuned)),
    'other half': over(outcomes.filter(({ tuned }) => !tuned)),
  };
}
