import type { ComparedPassage } from '../../storage/search/passage-cache.js';
import { NONE } from '../../storage/search/shelf.js';
import type { FullSurvey } from './survey.js';
import { entryAt, turnFrom } from './view.js';
import type { Signals } from './weights.js';
import { WordMatcher } from './word-matcher.js';

/** What a word counts for when it is matched some turns away. An answer leans on what came before it. */
export const NEARBY_TURNS = [
  { steps: 0, share: 1 },
  { steps: -1, share: 1 },
  { steps: -2, share: 0.9 },
  { steps: 1, share: 0.7 },
];

/** The words of an unrelated text match about this well, beside those of the best. */
const CHANCE_MATCH = 0.4;

interface Shortlisted {
  survey: FullSurvey;
  candidates: { id: string; index: number; signals: Signals }[];
  passages: Map<string, ComparedPassage>;
}

/** Sets `words` and `nearbyWords` for the candidates that have token vectors, relative to the best of them. */
export function matchWords(shortlists: Shortlisted[]): void {
  const matched = shortlists.flatMap(matchesOf);
  const bestOwn = matched.reduce((most, { own }) => Math.max(most, own), Number.EPSILON);
  const bestNearby = matched.reduce((most, { nearby }) => Math.max(most, nearby), Number.EPSILON);
  for (const { signals, own, nearby } of matched) {
    signals.words = aboveChance(own / bestOwn);
    signals.nearbyWords = aboveChance(nearby / bestNearby);
  }
}

function matchesOf({
  survey,
  candidates,
  passages,
}: Shortlisted): { signals: Signals; own: number; nearby: number }[] {
  const matcher = survey.question?.tokens && new WordMatcher(survey.question.tokens, survey.rarities);
  if (!matcher?.usable) return [];
  const { view } = survey.episodes;
  const likenessesOf = new Map(
    [...passages].map(([id, { tokenSigns }]) => [id, matcher.likenesses(tokenSigns)]),
  );
  return candidates
    .filter(({ id }) => passages.has(id))
    .map(({ index, signals }) => {
      const turns = NEARBY_TURNS.flatMap(({ steps, share }) => {
        const turn = turnFrom(view, index, steps);
        const likenesses = turn === NONE ? undefined : likenessesOf.get(entryAt(view, turn).id);
        return likenesses ? [{ likenesses, share }] : [];
      });
      return { signals, own: matcher.score(turns.slice(0, 1)), nearby: matcher.score(turns) };
    });
}

function aboveChance(match: number): number {
  return Math.max(0, (match - CHANCE_MATCH) / (1 - CHANCE_MATCH));
}
