import { useState } from 'preact/hooks';
import { ErrorMessage } from '../../components/states.js';
import { link } from '../../lib/route.js';
import { useQuery } from '../../lib/use-query.js';

const SHOWN_AT_FIRST = 6;

const CAUTIONS = {
  disputed: 'disputed',
  questioned: 'questioned',
  unverified: 'unverified',
  reported: 'reported by an agent',
  anti_pattern: 'has done harm',
};

export function Surface() {
  const { data, error, retry } = useQuery((memory) => memory.surface());
  const [whole, setWhole] = useState(false);
  if (!data?.points.length) return <ErrorMessage error={error} retry={retry} />;
  const { points, failure } = data;
  return (
    <section class="surface" aria-labelledby="surface">
      <header>
        <h2 id="surface">Surface</h2>
        <p>
          {failure
            ? `It could not be rewritten, so current memories stand in. ${failure}`
            : 'The summary that an agent is given before it asks'}
        </p>
        {points.length > SHOWN_AT_FIRST && (
          <button type="button" class="plain" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? 'Show less' : `Show all ${points.length}`}
          </button>
        )}
      </header>
      <ul class={whole || points.length <= SHOWN_AT_FIRST ? undefined : 'folded'}>
        {points.slice(0, whole ? undefined : SHOWN_AT_FIRST).map(({ text, sources, cautions, scope }) => (
          <li key={scope + text}>
            <a dir="auto" href={link('memories', sources[0]?.memoryId)}>
              {text}
            </a>
            {cautions.map((caution) => (
              <span key={caution} class="badge warning">
                {CAUTIONS[caution]}
              </span>
            ))}
            {scope !== 'global' && <span class="badge">in {scope}</span>}
          </li>
        ))}
      </ul>
    </section>
  );
}
