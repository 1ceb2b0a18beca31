import { day, shortened } from '../lib/format.js';
import { linkToQuote } from '../lib/route.js';
import type { Evidence } from '../lib/types.js';

/** A claim's first quote, and a link to its message. The quote is left out if the claim contains it. */
export function Citation({ of: { claim, evidence } }: { of: { claim: string; evidence: Evidence[] } }) {
  const said = evidence.find(({ context }) => !context);
  if (!said) return null;
  return (
    <p class="source">
      {!claim.includes(said.quote) && (
        <>
          <q dir="auto">{shortened(said.quote, 240)}</q>{' '}
        </>
      )}
      <a href={linkToQuote(said)}>
        {whoSaid(said)}
        {said.at && `, ${day(said.at)}`}
      </a>
    </p>
  );
}

function whoSaid({ origin, speaker, document }: Evidence): string {
  if (document) return document.name;
  if (origin === 'model') return 'An agent';
  return speaker ?? (origin === 'human' ? 'The user' : 'The source');
}
