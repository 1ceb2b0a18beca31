import { agreement, asIntegers, CosineEstimator } from '../../storage/search/binary-vectors.js';
import { NONE } from '../../storage/search/segment.js';
import type { Matches } from './survey.js';
import { turnFrom } from './view.js';

/** So many of the best messages are taken as examples of what is wanted. */
const EXAMPLES = 5;

/** More than cancels what the whole list shares, since a text that is like everything tells nothing. */
const COMMON_WEIGHT = 1.3;

/** The kinship of a text that can't be compared, which neither helps nor harms it. */
const UNKNOWN_KINSHIP = 0.5;

/** Among fewer texts, the examples would be most of what the list shares. */
const FEWEST_TEXTS = 3 * EXAMPLES;

/** What a turn's novelty is taken to be when it has no vector: that of an ordinary reply. */
const USUAL_NOVELTY = 0.7;

/**
 * For each of some episodes, best first, how like the first few it is, from 0 to 1. What the whole list shares is
 * taken out, so this finds the second instrument beside the first, where neither says "instrument".
 */
export function kinships(ranked: { episodes: Matches; index: number }[]): number[] {
  const rows = ranked.map(({ episodes, index }) => signsOf(episodes, index));
  const known = rows.filter((signs) => signs !== undefined);
  if (known.length < FEWEST_TEXTS) return rows.map(() => UNKNOWN_KINSHIP);

  const direction = new Float32Array((known[0] as Uint8Array).length * 8);
  known.forEach((signs, place) => {
    const weight = (place < EXAMPLES ? 1 / EXAMPLES : 0) - COMMON_WEIGHT / known.length;
    for (let bit = 0; bit < direction.length; bit++) {
      direction[bit] = (direction[bit] as number) + weight * (((signs[bit >> 3] as number) >> (bit & 7)) & 1);
    }
  });
  const length = Math.hypot(...direction) || 1;
  const estimator = new CosineEstimator(direction.map((value) => value / length));
  const likenesses = rows.map((signs) => (signs ? estimator.estimate(asIntegers(signs), 0) : Number.NaN));
  const present = likenesses.filter((likeness) => !Number.isNaN(likeness));
  const least = present.reduce((lowest, likeness) => Math.min(lowest, likeness));
  const spread = present.reduce((most, likeness) => Math.max(most, likeness)) - least;
  return likenesses.map((likeness) =>
    Number.isNaN(likeness) || spread === 0 ? UNKNOWN_KINSHIP : (likeness - least) / spread,
  );
}

/** How far an episode departs from the two turns before it, from 0 to 1. */
export function novelty(episodes: Matches, index: number): number {
  const own = signsOf(episodes, index);
  if (!own) return USUAL_NOVELTY;
  const echoes = [-1, -2].map((steps) => {
    const earlier = signsOf(episodes, turnFrom(episodes.view, index, steps));
    return earlier ? agreement(own, earlier) : 0;
  });
  return 1 - Math.max(0, ...echoes);
}

function signsOf({ view, cosines, parts }: Matches, index: number): Uint8Array | undefined {
  if (index === NONE || Number.isNaN(cosines[index])) return undefined;
  return view.segment.binaryVectorAt(index, parts[index] as number);
}
