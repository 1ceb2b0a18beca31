import type { Hit } from '../../lib/types.js';

/** Recall's signals, gathered into reasons that a person can weigh. A signal that isn't listed counts as the last. */
const REASONS = [
  'same words',
  'close in meaning',
  'fits in context',
  'right person',
  'right time',
  'right kind of statement',
];
const REASON_OF: Record<string, number> = {
  keywords: 0,
  phrases: 0,
  names: 0,
  meaning: 1,
  words: 1,
  memory: 1,
  reranker: 1,
  nearbyKeywords: 2,
  nearbyWords: 2,
  sittingKeywords: 2,
  sittingMeaning: 2,
  answers: 2,
  reply: 2,
  speaker: 3,
  date: 4,
};

/** A bar whose length is the hit's score beside the best, in parts by reason. */
export function Ranking({ hit: { score, explanation = {} }, best }: { hit: Hit; best: number }) {
  const signals = Object.entries(explanation);
  const parts = REASONS.map((reason, index) => ({
    reason,
    index,
    sum: signals.reduce(
      (sum, [name, value]) => ((REASON_OF[name] ?? REASONS.length - 1) === index ? sum + value : sum),
      0,
    ),
  })).filter(({ sum }) => sum >= 0.005);
  const leading = parts.toSorted((one, other) => other.sum - one.sum).slice(0, 3);
  return (
    <details class="ranking">
      <summary>
        <span class="bar-track">
          <span class="bar" style={{ width: `${(Math.max(0, score) / best) * 100}%` }}>
            {parts.map(({ index, sum }) => (
              <i key={index} data-series={index} style={{ flexGrow: sum * 1_000 }} />
            ))}
          </span>
        </span>
        <b>{score.toFixed(2)}</b> {leading.map(({ reason }) => reason).join(', ')}
      </summary>
      <ul class="legend">
        {parts.map(({ reason, index, sum }) => (
          <li key={index} data-series={index}>
            {reason} {sum.toFixed(2)}
          </li>
        ))}
      </ul>
    </details>
  );
}
