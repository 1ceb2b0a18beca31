/** The indexes of the `count` highest scores above `floor`, best first. Of equal scores, the later wins. */
export function best(scores: Float32Array, count: number, floor = 0): number[] {
  const byScore = (a: number, b: number): number => (scores[b] as number) - (scores[a] as number) || b - a;
  const kept: number[] = [];
  let threshold = floor;
  for (let index = scores.length - 1; index >= 0; index--) {
    if (!((scores[index] as number) > threshold)) continue;
    // Sorting now and then raises the threshold, so that nearly every later score costs one comparison.
    if (kept.push(index) >= 2 * count) {
      kept.sort(byScore).length = count;
      threshold = scores[kept[count - 1] as number] as number;
    }
  }
  return kept.sort(byScore).slice(0, count);
}

function highest(scores: Float32Array): number {
  let most = 0;
  for (let index = 0; index < scores.length; index++) {
    if ((scores[index] as number) > most) most = scores[index] as number;
  }
  return most;
}

/** Scales lists of scores in place, all alike, so that the highest becomes 1. */
export function normalise(lists: Float32Array[]): void {
  const scale = 1 / (Math.max(...lists.map(highest)) || 1);
  for (const scores of lists) {
    for (let index = 0; index < scores.length; index++) scores[index] = (scores[index] as number) * scale;
  }
}
