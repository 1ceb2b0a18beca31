import type { Hit } from '../../lib/types.js';

/** Recall's signals, grouped under readable labels. */
const SIGNALS = {
  'same words': ['keywords', 'phrases', 'alias'],
  'close in meaning': ['meaning', 'clause', 'words', 'memory', 'reranker'],
  'fits in context': ['nearbyKeywords', 'nearbyWords', 'sessionKeywords', 'sessionWords', 'answers', 'reply'],
  'right person': ['speaker'],
  'right time': ['date'],
};
const OTHER_SIGNALS = 'right kind of statement';
const REASONS = [...Object.keys(SIGNALS), OTHER_SIGNALS];

function reasonFor(signal: string): string {
  return Object.entries(SIGNALS).find(([, signals]) => signals.includes(signal))?.[0] ?? OTHER_SIGNALS;
}

/** A bar for a hit's score relative to the best hit, with a segment for each group of signals. */
export function Ranking({ hit: { score, explanation = {} }, best }: { hit: Hit; best: number }) {
  const signals = Object.entries(explanation);
  const parts = REASONS.map((reason, index) => ({
    reason,
    index,
    sum: signals.reduce((sum, [name, value]) => (reasonFor(name) === reason ? sum + value : sum), 0),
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
