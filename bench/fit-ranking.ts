import { type Hit, openStore } from '../src/index.js';
import { contributions, type Signal } from '../src/recall/signals.js';
import present from '../src/recall/weights.json' with { type: 'json' };
import { loadBeam } from './data/beam.js';
import { loadLocomo } from './data/locomo.js';
import { type Example, fitWeights, recallOf } from './recall/fit-weights.js';
import { messageIds } from './recall/scoring.js';
import { PLACES } from './recall/systems.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { loadChat } from './shared/load-chat.js';
import { mean, printTable, progress } from './shared/report.js';
import { reportWeights } from './shared/report-weights.js';
import { scratchPath } from './shared/scratch.js';

const WEIGHTS_FILE = new URL('../src/recall/weights.json', import.meta.url);
const SIGNALS = Object.keys(present) as (keyof typeof present & Signal)[];

/** BEAM has a ninth of the questions, and is the only set with an assistant, so each of its questions counts twice. */
const SETS = [
  { label: 'LoCoMo', load: loadLocomo, importance: 1 },
  { label: 'BEAM', load: loadBeam, importance: 2 },
];

/** How many of a question's best messages the fit may reorder. */
const CANDIDATES = 60;

export default {
  summary: "Fits recall's weights on the tuned half of LoCoMo and BEAM",
  flags: {
    database: { value: 'PATH|URL', help: 'The store, which a later run can use again (a new file)' },
    write: { help: 'Put the fitted weights in src/' },
  },
  async run(settings) {
    const database = settings.text('database') ?? scratchPath('recall.db');
    const store = await openStore({ database, embedder: await cachingEmbedder() });
    const examples: (Example & { set: string; fold: number })[] = [];
    for (const { label, load, importance } of SETS) {
      const tunedHalf = load(settings.data()).filter((_, number) => number % 2 === 0);
      for (const [fold, chat] of tunedHalf.entries()) {
        progress(chat.id);
        const memory = await loadChat(store, chat);
        for (const { text, category, evidence } of chat.questions) {
          if (category === 'adversarial' || evidence.length === 0) continue;
          const options = { only: 'episodes', limit: CANDIDATES, explain: true, now: chat.now } as const;
          const candidates = (await memory.recall(text, options)).hits.map((hit) => ({
            signals: signalsOf(hit),
            isEvidence: messageIds([hit]).some((id) => evidence.includes(id)),
          }));
          examples.push({ set: label, fold, importance, evidence: evidence.length, candidates });
        }
      }
    }
    await store.close();

    const fitted = fitWeights(examples, SIGNALS.length).map((weight) => Math.round(weight * 10) / 10);
    const withoutFold = [...new Set(examples.map(({ fold }) => fold))].map((left) =>
      fitWeights(
        examples.filter(({ fold }) => fold !== left),
        SIGNALS.length,
      ),
    );
    const recall = SETS.map(({ label }) => {
      const own = examples.filter(({ set }) => set === label);
      return {
        set: label,
        present: mean(own.map((example) => recallOf(example, Object.values(present), PLACES))),
        fitted: mean(own.map((example) => recallOf(example, fitted, PLACES))),
        'cross-validated': mean(
          own.map((example) => recallOf(example, withoutFold[example.fold] ?? [], PLACES)),
        ),
      };
    });
    const weights = reportWeights(present, fitted, settings.isOn('write') ? WEIGHTS_FILE : undefined);
    printTable(`Recall@${PLACES} of messages on the tuned half`, recall);
    return { weights, recall };
  },
} satisfies Benchmark;

/** An explanation gives each signal times its present weight, which is never zero. */
function signalsOf({ explanation = {} }: Hit): number[] {
  return SIGNALS.map(
    (signal) => (explanation[signal] ?? 0) / (contributions({ [signal]: 1 })[signal] as number),
  );
}
