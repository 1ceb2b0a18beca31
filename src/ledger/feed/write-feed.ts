import type { FeedItemType } from '../../memory/records/feed.js';
import { ALL_SCOPES, type State } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { FeedRow, MemoryRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { newId } from '../new-id.js';

export const UNNUMBERED = 0;

export type NewFeedItem = Pick<FeedRow, 'type'> &
  Partial<Pick<FeedRow, 'scope' | 'memoryId' | 'changeId' | 'candidateId'>>;

/** Call it in the transaction that makes the change, so that the feed has the change exactly if the ledger does. */
export async function appendToFeed(binding: Binding, items: NewFeedItem[]): Promise<void> {
  if (items.length === 0) return;
  const { database, subject } = binding;
  const last = await database
    .selectFrom('feed')
    .select('ordinal')
    .where('subject', '=', subject)
    .orderBy('ordinal', 'desc')
    .limit(1)
    .executeTakeFirst();
  // A hybrid logical clock: exact within the subject, and close to the order of time across subjects.
  const first = Math.max((last?.ordinal ?? 0) + 1, Date.now() * 1_000);
  const shared = { subject, number: UNNUMBERED, recordedAt: nowMs(binding) };
  const rows = items.map((item, index) => ({ ...item, ...shared, id: newId('f'), ordinal: first + index }));
  await inChunks(rows, (chunk) => database.insertInto('feed').values(chunk));
}

/** Deletes the items of a scope, or of all with `*`. Those that tell of an erasure stay, for readers who are behind. */
export async function clearFeed({ database, subject }: Binding, scope: string): Promise<void> {
  const items = database
    .selectFrom('feed')
    .select('ordinal')
    .where('subject', '=', subject)
    .where('type', '!=', 'erased')
    .$if(scope !== ALL_SCOPES, (items) => items.where('scope', '=', scope));
  const ordinals = (await items.execute()).map(({ ordinal }) => ordinal);
  await inChunks(ordinals, (chunk) =>
    database.deleteFrom('feed').where('subject', '=', subject).where('ordinal', 'in', chunk),
  );
}

const TYPE_OF_STATE: Record<State, FeedItemType> = {
  active: 'reopened',
  resolved: 'resolved',
  retracted: 'retracted',
};

/** What happened to a memory whose index row went from one to the other. A new memory's row has no change yet. */
export function feedItemsOf(before: MemoryRow, after: MemoryRow): NewFeedItem[] {
  const isNew = before.changeId === '';
  const [wasCurrent, isCurrent] = [isNew || before.currentUntil > 0, after.currentUntil > 0];
  const types: FeedItemType[] = isNew ? ['created'] : [];
  if (after.state !== before.state) types.push(TYPE_OF_STATE[after.state]);
  else {
    // Erasure can reword a memory without making a change.
    if (!isNew && (after.changeId !== before.changeId || after.claimKey !== before.claimKey))
      types.push('revised');
    if (isCurrent !== wasCurrent) types.push(isCurrent ? 'restored' : after.stale ? 'stale' : 'superseded');
  }
  if (isCurrent && after.disputed !== before.disputed) types.push(after.disputed ? 'disputed' : 'settled');
  return types.map((type) => ({ type, scope: after.scope, memoryId: after.id, changeId: after.changeId }));
}
