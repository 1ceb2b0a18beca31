import { loadEpisodes } from '../../ledger/episodes/read-episodes.js';
import { isModelFailure } from '../../memory/errors.js';
import type { Encoders } from '../../models/encoder-interfaces.js';
import { excerptOf } from '../hits/excerpt.js';
import type { RankedEpisode, Ranking } from './rank.js';
import { scoreOf } from './weights.js';

/** Each costs a run of the model, and little that is right ranks lower. */
const RERANKED = 30;

/** Adds the reranker's verdict, if there is one, to the best episodes' scores, and sorts them again. */
export async function rerank(
  encoders: Encoders,
  question: string,
  rankings: Ranking[],
): Promise<{ notice?: string }> {
  const all = rankings.flatMap(({ episodes }) => episodes);
  if (all.length === 0) return {};
  const { model, notice } = await encoders.reranker();
  if (!model) return { notice };

  const top = new Set(all.sort((a, b) => b.score - a.score).slice(0, RERANKED));
  const read = [];
  for (const { survey, episodes } of rankings) {
    const own = new Map(episodes.filter((ranked) => top.has(ranked)).map((ranked) => [ranked.id, ranked]));
    for (const { id, speaker, text } of await loadEpisodes(survey.binding, [...own.keys()])) {
      const ranked = own.get(id) as RankedEpisode;
      const excerpt = excerptOf(text, survey.idfByTerm, ranked.passage);
      read.push({ ranked, passage: speaker ? `${speaker}: ${excerpt}` : excerpt });
    }
  }
  const passages = read.map(({ passage }) => passage);
  let verdicts: number[];
  try {
    verdicts = await model.score(question, passages);
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    return { notice: `Results are not reranked. ${error.message}` };
  }
  const [lowest, highest] = [Math.min(...verdicts), Math.max(...verdicts)];
  read.forEach(({ ranked }, index) => {
    ranked.signals.reranker = ((verdicts[index] as number) - lowest) / (highest - lowest || 1);
    ranked.score = scoreOf(ranked.signals);
  });
  for (const { episodes } of rankings) episodes.sort((a, b) => b.score - a.score);
  return {};
}
