import { linkToQuote } from '../lib/route.js';
import type { Evidence } from '../lib/types.js';
import { day, shortened } from '../lib/words.js';

/** The words behind a claim, unless it repeats them, and a link to where they were said. */
export function Source({ of: { claim, evidence } }: { of: { claim: string; evidence: Evidence[] } }) {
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
