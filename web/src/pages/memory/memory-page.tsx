import { useState } from 'preact/hooks';
import { Conversation } from '../../components/conversation.js';
import { Heading, useTitle } from '../../components/heading.js';
import { Badges, MemoryRow } from '../../components/rows.js';
import { Loaded } from '../../components/states.js';
import { codeOf } from '../../lib/errors.js';
import { capitalised, dateOf, day, KINDS } from '../../lib/format.js';
import { goBack } from '../../lib/history-state.js';
import { link } from '../../lib/route.js';
import { useSession } from '../../lib/session.js';
import type { Memory } from '../../lib/types.js';
import { useQuery } from '../../lib/use-query.js';
import { RepairButtons } from '../../repairs/repair-buttons.js';
import { BothTrue, History } from './history.js';

const QUOTES_AT_A_TIME = 4;

const BASES: Record<Memory['basis'], string> = {
  stated: 'A person said so',
  reported: 'An agent reported it',
  observed: 'Seen in a conversation',
  derived: 'Drawn from other memories',
  imported: 'Imported',
};

export function MemoryPage({ id }: { id: string }) {
  const shown = useQuery((memory) => memory.show(id), id);
  if (codeOf(shown.error) === 'not_found') {
    return (
      <Heading title="There is no such memory">
        It may have been erased, or belong to another subject.{' '}
        <a href={link('memories')}>Go to the memories</a>
      </Heading>
    );
  }
  return <Loaded from={shown}>{(memory) => <Details memory={memory} loadedAt={shown.loadedAt} />}</Loaded>;
}

function Details({ memory, loadedAt }: { memory: Memory; loadedAt?: number }) {
  const { canWrite, writes } = useSession();
  const pending = writes.pendingFor(memory.id, loadedAt);
  const { kind, claim, body, whyUseful, supersededBy, disputedWith, derivedFrom, evidence } = memory;
  const [quotes, setQuotes] = useState(QUOTES_AT_A_TIME);
  useTitle(KINDS[kind]);
  return (
    <>
      <header class="heading one-memory">
        <div>
          <span class="kind" data-kind={kind}>
            {KINDS[kind]}
          </span>
          <Badges memory={memory} />
        </div>
        <h1 dir="auto">{pending?.claim ?? claim}</h1>
        {[body, whyUseful].map(
          (text) =>
            text && (
              <p key={text} dir="auto">
                {text}
              </p>
            ),
        )}
      </header>
      {supersededBy && (
        <div class="notice with-button">
          <p>
            This no longer holds. <a href={link('memories', supersededBy)}>See what replaced it</a>
          </p>
          <BothTrue replaced={memory} />
        </div>
      )}
      {memory.questioned && (
        <p class="notice">
          A change to this waits for a decision. <a href={link('review')}>Review it</a>
        </p>
      )}
      <div class="buttons repairs">
        {canWrite && !pending?.hidesRecords && (
          <RepairButtons
            targets={[memory]}
            buttons={[['confirm'], ['correct'], ['move'], ['resolve'], ['reopen'], ['retract'], ['erase']]}
            onDecided={(name) => name === 'erase' && goBack(link('memories'))}
          />
        )}
      </div>
      <Facts memory={memory} />
      <Related title="In dispute with" ids={disputedWith} />
      <Related title="Drawn from" ids={derivedFrom.map(({ memoryId }) => memoryId)} />
      <div class="columns">
        <section>
          <h2>History</h2>
          <History of={memory} />
        </section>
        <section>
          <h2>Where it came from</h2>
          <div class="stack">
            {evidence.slice(0, quotes).map((quote) => (
              <Conversation
                key={`${quote.episodeId} ${quote.start}`}
                episodeId={quote.episodeId}
                span={quote}
                around={1}
              />
            ))}
            {evidence.length > quotes && (
              <button type="button" onClick={() => setQuotes(quotes + QUOTES_AT_A_TIME)}>
                Show more quotes ({evidence.length - quotes} left)
              </button>
            )}
          </div>
        </section>
      </div>
    </>
  );
}

function Facts({ memory }: { memory: Memory }) {
  const { entity, kind, validTo, basis, strength, vitality, lastConfirmedAt, maturity, helpful, harmful } =
    memory;
  const facts = {
    About: entity && <a href={link('memories', undefined, { entity })}>{entity}</a>,
    [kind === 'event' ? 'When' : 'Since']: dateOf(memory),
    Until: validTo && day(validTo),
    Basis: BASES[basis],
    'Last confirmed': day(lastConfirmedAt),
    Strength: `${Math.round(strength * 100)}%, ${vitality}`,
    Standing: maturity && `${capitalised(maturity)}: helped ${helpful}, harmed ${harmful}`,
  };
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Related({ title, ids }: { title: string; ids: string[] }) {
  const related = useQuery((memory) => Promise.all(ids.map((id) => memory.show(id))), ids);
  if (ids.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <Loaded from={related}>
        {(items) => (
          <ul class="rows">
            {items.map((item) => (
              <MemoryRow key={item.id} memory={item} />
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}
