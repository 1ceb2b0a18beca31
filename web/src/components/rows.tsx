import type { ComponentChildren } from 'preact';
import { dateOf, day, KINDS, shortened, speakerOf } from '../lib/format.js';
import { link } from '../lib/route.js';
import { useSession } from '../lib/session.js';
import type { Hit, Memory } from '../lib/types.js';

/** A memory's warnings, state and scope. */
export function Badges({ memory }: { memory: Memory }) {
  const { state, supersededBy, disputed, stale, basis, maturity, scope } = memory;
  const warnings = [
    disputed && 'disputed',
    memory.questioned && 'questioned',
    memory.unverified && 'unverified',
    maturity === 'anti_pattern' && 'has done harm',
    stale && 'stale',
  ];
  const remarks = [
    useSession().writes.pendingFor(memory.id)?.badge,
    state !== 'active' ? state : supersededBy && 'superseded',
    basis === 'reported' && 'reported by an agent',
    scope !== 'global' && `in ${scope}`,
  ];
  return (
    <>
      {warnings.map(
        (text) =>
          text && (
            <span key={text} class="badge warning">
              {text}
            </span>
          ),
      )}
      {remarks.map(
        (text) =>
          text && (
            <span key={text} class="badge">
              {text}
            </span>
          ),
      )}
    </>
  );
}

interface RowProps {
  memory: Memory;
  /** A control at the start of the row, such as a checkbox. */
  lead?: ComponentChildren;
  children?: ComponentChildren;
}

export function MemoryRow({ memory, lead, children }: RowProps) {
  const { id, kind, evidence, current, vitality } = memory;
  const claim = useSession().writes.pendingFor(id)?.claim ?? memory.claim;
  const [first, ...others] = evidence.filter(({ context }) => !context);
  const quote = first?.quote;
  return (
    <li class="row">
      {lead}
      <span class="kind" data-kind={kind}>
        {KINDS[kind]}
      </span>
      <div>
        <a class={current ? 'claim' : 'claim past'} dir="auto" href={link('memories', id)}>
          {claim}
        </a>
        <Badges memory={memory} />
        {quote && !claim.includes(quote) && (
          <p class="source">
            <q dir="auto">{shortened(quote, 140)}</q>
            {others.length > 0 && ` and ${others.length} more`}
          </p>
        )}
        {children}
      </div>
      <span class="when">
        {dateOf(memory)} {vitality !== 'fresh' && <i>{vitality}</i>}
      </span>
    </li>
  );
}

export function HitRow({ hit, children }: { hit: Hit; children?: ComponentChildren }) {
  if (hit.type === 'memory') return <MemoryRow memory={hit.memory}>{children}</MemoryRow>;
  const { episode, text, outdated } = hit;
  return (
    <li class="row">
      <span class="kind" data-kind="message">
        Message
      </span>
      <div>
        <a class="said" dir="auto" href={link('messages', episode.id)}>
          <b>{speakerOf(episode)}:</b> {shortened(text, 280)}
        </a>
        {outdated && <span class="badge">outdated</span>}
        {children}
      </div>
      <span class="when">{episode.at && day(episode.at)}</span>
    </li>
  );
}

export function idOfHit(hit: Hit): string {
  return hit.type === 'memory' ? hit.memory.id : hit.episode.id;
}
