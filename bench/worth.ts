import { readFileSync, writeFileSync } from 'node:fs';
import { frameOf } from '../src/engine/local/meaning/frame.js';
import { anonymous, traitsOf } from '../src/engine/local/reading/judging/judge-lasting.js';
import type { Benchmark } from './shared/benchmark.js';
import { cachingEmbedder } from './shared/caching-embedder.js';
import { mean, printTable } from './shared/report.js';
import { chanceOf, fitLogistic } from './worth/logistic.js';

const EXAMPLES = new URL('worth/examples.txt', import.meta.url);
const MODEL = new URL('../src/operations/local/reading/judging/lasting-model.ts', import.meta.url);

const FOLDS = 5;

/** A vector's components are small and a trait is 0 or 1, so their weights are held back differently. */
const PENALTY = { vector: 0.15, trait: 4 };

export default {
  summary: "Cross-validate the local engine's judge of what lasts, or train it anew",
  flags: { write: { help: 'Train on all the examples, and replace the shipped weights' } },
  async run(settings) {
    const embedder = await cachingEmbedder();
    const labelled = readExamples();
    const frames = labelled.map(({ claim }) => frameOf(claim));
    const embeddings = await embedder.embed(frames.map(anonymous), 'document');
    const examples = frames.map((frame, index) => ({
      inputs: [...(embeddings[index]?.vector ?? []), ...traitsOf(frame)],
      keep: labelled[index]?.keep === true,
    }));
    const size = embeddings[0]?.vector.length ?? 0;
    const penalties = (examples[0]?.inputs ?? []).map((_, at) =>
      at < size ? PENALTY.vector : PENALTY.trait,
    );

    const right = Array.from({ length: FOLDS }, (_, fold) => {
      const fit = fitLogistic(
        examples.filter((_, index) => index % FOLDS !== fold),
        penalties,
      );
      const unseen = examples.filter((_, index) => index % FOLDS === fold);
      return unseen.map(({ inputs, keep }) => Number(chanceOf(fit, inputs) >= 0.5 === keep));
    }).flat();
    const figures = { examples: examples.length, accuracy: mean(right) };
    printTable(`${FOLDS}-fold cross-validation, model-labelled`, [figures]);

    if (settings.isOn('write')) {
      const { bias, weights } = fitLogistic(examples, penalties);
      const model = { embedder: embedder.id, bias, weights };
      const json = JSON.stringify(model, (_, value) =>
        typeof value === 'number' ? +value.toFixed(2) : value,
      );
      writeFileSync(
        MODEL,
        `// Written by \`npm run bench -- worth --write\`.\nexport const LASTING_MODEL = ${json};\n`,
      );
    }
    return figures;
  },
} satisfies Benchmark;

function readExamples(): { claim: string; keep: boolean }[] {
  const [, kept = '', dropped = ''] = readFileSync(EXAMPLES, 'utf8').split(/^\[\w+\]$/m);
  return [kept, dropped].flatMap((section) =>
    section
      .trim()
      .split(/ \| |\n/)
      .map((claim) => ({ claim: claim.replace(/^@/, 'The user'), keep: section === kept })),
  );
}
