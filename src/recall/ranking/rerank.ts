import { loadEpisodes } from '../../ledger/episodes/read-episodes.js';
import { isModelFailure } from '../../memory/errors.js';
import type { Workspace } from '../../workspace.js';
import { excerptOf } from '../hits/excerpt.js';
import type { Rarities } from './keywords.js';
import type { RankedEpisode } from './rank.js';
import { scoreOf } from './weights.js';

/** Each costs a run of the model, and little that is right ranks lower. */
const RERANKED = 30;

/** Adds the reranker's verdict, if there is one, to the best episodes' scores, and sorts them again. */
export async function rerank(
  workspace: Workspace,
  { question, rarities }: { question: string; rarities: Rarities },
  ranked: RankedEpisode[],
): Promise<{ notice?: string }> {
  if (ranked.length === 0) return {};
  const { model, notice } = await workspace.encoders.reranker();
  if (!model) return { notice };

  const top = new Map(ranked.slice(0, RERANKED).map((episode) => [episode.id, episode]));
  const episodes = await loadEpisodes(workspace, [...top.keys()]);
  const passages = episodes.map(({ id, speaker, text }) => {
    const excerpt = excerptOf(text, rarities, top.get(id)?.passage);
    return speaker ? `${speaker}: ${excerpt}` : excerpt;
  });
  let verdicts: number[];
  try {
    verdicts = await model.score(question, passages);
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    return { notice: `Results are not reranked. ${error.message}` };
  }
  const [lowest, highest] = [Math.min(...verdicts), Math.max(...verdicts)];
  episodes.forEach(({ id }, index) => {
    const episode = top.get(id) as RankedEpisode;
    episode.signals.reranker = ((verdicts[index] as number) - lowest) / (highest - lowest || 1);
    episode.score = scoreOf(episode.signals);
  });
  ranked.sort((a, b) => b.score - a.score);
  return {};
}
