import { join } from 'node:path';
import { FALLBACK_NOTICE } from '../src/consolidate/extraction/local-fallback.js';
import type { StoreOptions } from '../src/index.js';
import { readJsonLines } from './data/chat.js';
import { Replay } from './extraction/replay.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { mean, printTable, progress } from './shared/report.js';
import { play, printMiss, type Scenario } from './understanding/scenarios.js';

type Outcome = Awaited<ReturnType<typeof play>>;

/** A model on a CPU may take minutes over one reply. */
const TIMEOUT_MS = 900_000;

export default {
  summary: 'Scenarios read by a language model, live or from a file of replies, beside the local engine',
  flags: {
    scenarios: { value: 'FILE', help: 'Score this file in place of the data set' },
    limit: { value: 'N', help: 'Only N scenarios, spread evenly over the file' },
    model: { value: 'NAME', help: 'A real model, as provider:name, which may be billed' },
    url: { value: 'URL', help: "That model's server" },
    context: { value: 'N', help: "That model's window, in tokens" },
    replies: {
      value: 'FILE',
      help: 'In place of a model: replies to earlier rounds, as lines of {id, reply}',
    },
    prompts: { value: 'FILE', help: 'With --replies: where the unanswered prompts are written' },
    'no-questions': { help: 'Score only what is stored, which saves the calls of `ask`' },
    misses: { help: 'Print each scenario that fails, and why items were held or rejected' },
  },
  async run(settings) {
    const file = settings.text('scenarios') ?? join(settings.data(), 'scenarios', 'scenarios.jsonl');
    const all = readJsonLines<Scenario>(file);
    const limit = Math.min(all.length, settings.number('limit', all.length));
    const scenarios = Array.from(
      { length: limit },
      (_, n) => all[Math.floor((n * all.length) / limit)] as Scenario,
    ).map((scenario) => (settings.isOn('no-questions') ? { ...scenario, ask: undefined } : scenario));

    const [name, replies, prompts] = ['model', 'replies', 'prompts'].map(settings.text);
    const replay = replies && prompts ? new Replay(replies) : undefined;
    if (!replay === !name) throw new Error('Give either --model NAME, or --replies FILE and --prompts FILE.');
    const embedder = await cachingEmbedder();
    const live: StoreOptions = {
      modelUrl: settings.text('url'),
      modelContextTokens: settings.number('context', 0) || undefined,
      modelTimeoutMs: TIMEOUT_MS,
    };

    const outcomes: Outcome[] = [];
    for (const [index, scenario] of scenarios.entries()) {
      progress(`${index + 1} of ${limit}`);
      const replayed = replay?.model();
      const outcome = await play(
        scenario,
        { embedder, ...live, model: replayed ?? name },
        { byConversation: true },
      );
      if (replayed?.isWaiting) continue;
      outcomes.push(outcome);
      if (settings.isOn('misses')) explain(scenario, outcome);
    }
    const unanswered = prompts ? replay?.writePrompts(prompts) : 0;
    if (unanswered) {
      console.log(
        `${outcomes.length} of ${limit} scenarios are done, and ${unanswered} prompts are in ${prompts}.`,
      );
      console.log(`Append their replies to ${replies}, and run this again.`);
      return undefined;
    }

    const local: Outcome[] = [];
    for (const scenario of scenarios)
      local.push(await play(scenario, { embedder }, { byConversation: true }));
    const rows = [rowOf(name ?? 'replies from a file', outcomes, local), rowOf('local engine', local, local)];
    printTable(`${limit} scenarios, consolidated after each conversation`, rows);
    return rows;
  },
} satisfies Benchmark;

function rowOf(reader: string, outcomes: Outcome[], local: Outcome[]) {
  const reports = outcomes.flatMap((outcome) => outcome.reports);
  const [applied = 0, duplicates = 0, held = 0, rejected = 0] = (
    ['applied', 'duplicates', 'held', 'rejected'] as const
  ).map((count) => reports.reduce((sum, report) => sum + report[count], 0));
  const items = applied + duplicates + held + rejected;
  return {
    reader,
    passed: mean(outcomes.map(({ faults }) => Number(faults.length === 0))),
    'without questions': mean(outcomes.map(({ stored }) => Number(stored))),
    'worse than local': outcomes.filter(({ stored }, index) => !stored && local[index]?.stored).length,
    'fell back': outcomes.filter(({ reports }) =>
      reports.some(({ notices }) => notices.includes(FALLBACK_NOTICE)),
    ).length,
    items,
    held,
    rejected,
    'share blocked': (held + rejected) / (items || 1),
    'left unread': outcomes.filter((outcome) => outcome.reports.at(-1)?.pending).length,
  };
}

function explain(scenario: Scenario, { claims, faults, reports }: Outcome): void {
  const reasons = reports.flatMap((report) => [
    ...report.reasons.map(({ reason }) => `blocked: ${reason}`),
    ...report.failedBatches.map(({ error }) => `failed: ${error}`),
    ...(report.paused ? [`paused: ${report.paused.message}`] : []),
  ]);
  if (faults.length + reasons.length > 0) printMiss(scenario, { claims, faults: [...faults, ...reasons] });
}
