import type { FeedItem } from 'sediment-memory';
import type { SubjectMemory } from 'sediment-memory/client';
import { Heading } from '../../components/heading.js';
import { Empty, Loaded, LoadMore } from '../../components/states.js';
import { unlessNotFound } from '../../lib/errors.js';
import { link } from '../../lib/route.js';
import { usePages } from '../../lib/use-query.js';

const PAGE = 30;
const WHEN = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** Each type's label and colour: 1 for gained, 0 for lost, 2 for changed and 4 for awaiting review. */
const CHANGES: Record<FeedItem['type'], [label: string, series: number]> = {
  created: ['Learned', 1],
  restored: ['Holds again', 1],
  reopened: ['Reopened', 1],
  confirmed: ['Confirmed', 1],
  superseded: ['Replaced', 0],
  resolved: ['Resolved', 0],
  retracted: ['Retracted', 0],
  erased: ['Erased', 0],
  stale: ['Out of date', 0],
  revised: ['Reworded', 2],
  moved: ['Moved', 2],
  settled: ['Settled', 2],
  reviewed: ['Reviewed', 2],
  disputed: ['Disputed', 4],
  held: ['Held', 4],
  expired: ['Expired', 0],
};

export function ChangesPage() {
  const changes = usePages(loadChanges);
  return (
    <>
      <Heading title="Changes">What has happened to the memories, the latest first.</Heading>
      <Loaded from={changes}>
        {(items) => (
          <section aria-label="Changes">
            {items.length === 0 && <Empty title="Nothing has changed yet" />}
            <ul class="rows">
              {items.map(({ id, type, memoryId, claim, at }) => (
                <li key={id} class="row">
                  <span class="kind" data-series={CHANGES[type][1]}>
                    {CHANGES[type][0]}
                  </span>
                  <div>
                    {claim === undefined ? (
                      <i class="quiet">
                        {type === 'expired'
                          ? 'Earlier changes are no longer listed.'
                          : 'Its words have been erased.'}
                      </i>
                    ) : (
                      <a
                        class="claim"
                        dir="auto"
                        href={memoryId ? link('memories', memoryId) : link('review')}
                      >
                        {claim}
                      </a>
                    )}
                  </div>
                  <time class="when" dateTime={at}>
                    {WHEN.format(new Date(at))}
                  </time>
                </li>
              ))}
            </ul>
            <LoadMore of={changes} label="Show earlier" />
          </section>
        )}
      </Loaded>
    </>
  );
}

async function loadChanges(memory: SubjectMemory, after?: string) {
  const { items, nextCursor } = await memory.changes({ newestFirst: true, after, limit: PAGE });
  return {
    items: await Promise.all(items.map(async (item) => ({ ...item, claim: await claimOf(memory, item) }))),
    nextCursor: items.length === PAGE ? nextCursor : null,
  };
}

/** Feed items have no text, so the claim is read from the memory as of that change, or from the candidate. */
async function claimOf(memory: SubjectMemory, { memoryId, changeId, candidateId }: FeedItem) {
  if (memoryId)
    return (await unlessNotFound(memory.show(memoryId, { changeId: changeId ?? undefined })))?.claim;
  const candidate = candidateId ? await unlessNotFound(memory.candidate(candidateId)) : undefined;
  const intent = candidate?.proposal?.intent ?? 'revise';
  return intent === 'revise' ? candidate?.draft.claim : `A proposal to ${intent}: ${candidate?.draft.claim}`;
}
