import { findCandidates, weighInput } from '../src/engine/local/answer.js';
import type { CandidateAnswer } from '../src/engine/local/answering/candidates.js';
import type { Signals } from '../src/engine/local/answering/signals.js';
import present from '../src/engine/local/answering/weights.json' with { type: 'json' };
import { openStore } from '../src/index.js';
import { GLOBAL_SCOPE } from '../src/memory/vocabulary.js';
import { openEncoders } from '../src/models/open-encoders.js';
import { ask } from '../src/recall/ask/ask.js';
import { abstention, type Engine } from '../src/roles.js';
import { openStorage } from '../src/storage/storage.js';
import { composeEngine } from '../src/store/compose-engine.js';
import type { Workspace } from '../src/workspace.js';
import { cachingReader } from './answers/caching-reader.js';
import { type Example, fitWeights } from './answers/fit-weights.js';
import { tokenF1 } from './answers/scoring.js';
import { loadLocomo } from './data/locomo.js';
import { loadLongMemEvalApart } from './data/longmemeval.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { loadChat } from './shared/load-chat.js';
import { progress } from './shared/report.js';
import { reportWeights } from './shared/report-weights.js';
import { scratchPath } from './shared/scratch.js';

const WEIGHTS_FILE = new URL('../src/engine/local/answering/weights.json', import.meta.url);
const SIGNALS = Object.keys(present) as (keyof typeof present)[];

/** LongMemEval has the only questions in the first person. Its stores hold just the evidence, so each teaches less. */
const SETS = [
  { load: loadLocomo, importance: 1 },
  { load: loadLongMemEvalApart, importance: 0.5 },
];

/** How many of a question's best candidates the fit may reorder. */
const CANDIDATES = 100;

export default {
  summary: "Fits the local engine's weights for answers on the tuned half of LoCoMo and LongMemEval",
  flags: {
    database: { value: 'PATH|URL', help: 'The store, which a later run can use again (a new file)' },
    write: { help: 'Put the fitted weights in src/' },
  },
  async run(settings) {
    const database = settings.text('database') ?? scratchPath('answers.db');
    const [embedder, reader] = [await cachingEmbedder(), await cachingReader()];
    const store = await openStore({ database, embedder });
    const storage = await openStorage(database);
    const encoders = openEncoders({ embedder });
    const engineFor = await composeEngine({}, encoders);

    /** What `ask` would show the engine. */
    async function inputFor(subject: string, question: string, now: string) {
      const inputs: Parameters<Engine['answer']>[0][] = [];
      const answer: Engine['answer'] = async (input) => {
        inputs.push(input);
        return abstention('');
      };
      const binding = {
        storage,
        database: storage.database,
        subject,
        scope: GLOBAL_SCOPE,
        clock: () => new Date(),
      };
      const workspace: Workspace = {
        ...binding,
        encoders,
        engine: { ...engineFor(binding), answer },
        settings: { decider: 'policy' },
        namesScope: false,
        writer: 'person',
        sharePersonal: false,
      };
      await ask(workspace, question, { now });
      return inputs[0] as (typeof inputs)[0];
    }

    const examples: Example[] = [];
    for (const { load, importance } of SETS) {
      for (const chat of load(settings.data()).filter((_, number) => number % 2 === 0)) {
        progress(chat.id);
        await loadChat(store, chat);
        for (const { text, category, answer } of chat.questions) {
          if (category === 'adversarial' || answer === undefined) continue;
          const { question, sentences } = weighInput(await inputFor(chat.id, text, chat.now));
          if (question.form === 'yes-no') continue;
          const found = await findCandidates(question, sentences, reader);
          const candidates = found.slice(0, CANDIDATES).map((candidate) => rowOf(candidate, answer));
          examples.push({ candidates, importance });
        }
      }
    }
    await Promise.all([store.close(), storage.close()]);

    const fitted = fitWeights(examples, SIGNALS.length).map((weight) => Math.round(weight * 100) / 100);
    const weights = reportWeights(present, fitted, settings.isOn('write') ? WEIGHTS_FILE : undefined);
    return { weights };
  },
} satisfies Benchmark;

function rowOf(
  { text, signals, sentence, score }: CandidateAnswer,
  answer: string,
): Example['candidates'][number] {
  const all: Signals = { ...sentence.signals, ...signals };
  const values = SIGNALS.map((signal) => Number(all[signal] ?? 0));
  const fixed = SIGNALS.reduce((rest, signal, at) => rest - present[signal] * (values[at] as number), score);
  return { signals: values, fixed, f1: tokenF1(text, answer) };
}
