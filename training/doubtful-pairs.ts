// Reads memories from standard input, one to a line, and pairs each with another that is near in meaning, as if
// one person had said them all. Nearly all such pairs coexist, so it prints those that the present comparer doubts. A
// labeller then judges each one (guide.md), so that the model learns from its own mistakes.
import { text } from 'node:stream/consumers';
import { oddsOf } from '../src/engine/local/comparer/compare.js';
import { ANYONE, anonymised, comparisonInput } from '../src/engine/local/comparer/model-input.js';
import { argmax } from '../src/engine/local/scores.js';
import { toClaim } from '../src/engine/local/wording.js';
import { openEncoders } from '../src/models/open-encoders.js';

/** About as many as one person has. Among more, the nearest would be nearer than any that search really finds. */
const MEMORIES_IN_A_STORE = 300;
const SURELY_COEXISTS = 0.8;

const encoders = openEncoders({});
const [embedder, comparer] = [await encoders.embedder(), await encoders.comparer()];
if (!embedder.model || !comparer.model) throw new Error(embedder.notice ?? comparer.notice);

const memories = (await text(process.stdin)).trim().split('\n');
for (let first = 0; first < memories.length; first += MEMORIES_IN_A_STORE) {
  const said = memories.slice(first, first + MEMORIES_IN_A_STORE);
  const claims = said.map((words) => anonymised(toClaim(words, { name: ANYONE, at: '2025-03-14' }).claim));
  const vectors = (await embedder.model.embed(claims, 'document')).map(({ vector }) => vector);
  const nearest = vectors.map((vector, index) =>
    argmax(vectors.map((other, place) => (place === index ? -1 : dot(vector, other)))),
  );
  const scores = await comparer.model.tag(
    nearest.map((earlier, later) => comparisonInput(claims[earlier] ?? '', claims[later] ?? '', false)),
  );
  for (const [later, earlier] of nearest.entries())
    if (oddsOf(scores[later] ?? {}).coexists < SURELY_COEXISTS)
      console.log(`earlier | ${said[earlier]}\nLABEL | ${said[later]}\n`);
}
await encoders.close();

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] as number), 0);
}
