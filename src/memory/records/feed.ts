import { z } from 'zod';

const feedItemTypes = [
  'created',
  'revised',
  'confirmed',
  'superseded',
  'stale',
  'restored',
  'disputed',
  'settled',
  'resolved',
  'reopened',
  'retracted',
  'moved',
  'erased',
  'held',
  'reviewed',
  'expired',
] as const;
export type FeedItemType = (typeof feedItemTypes)[number];

/** An item holds only ids and no user text, so copies outside the store never need erasing. */
export const feedItemSchema = z.object({
  id: z.string(),
  cursor: z.string().describe('Give it as `after` to read on from this item.'),
  type: z.enum(feedItemTypes),
  subject: z.string(),
  memoryId: z.string().nullable().describe('Null for `held`, `reviewed` and `expired`.'),
  changeId: z.string().nullable().describe("The memory's latest change at the time."),
  candidateId: z.string().nullable().describe('For `held` and `reviewed`.'),
  at: z.string(),
});
export type FeedItem = z.infer<typeof feedItemSchema>;

export const feedPageSchema = z.object({
  items: z
    .array(feedItemSchema)
    .describe('Oldest first. Fewer than `limit` means that there are no more yet.'),
  nextCursor: z
    .string()
    .describe('Give it as `after` in the next call. A feed has no end, so it is never null.'),
});
export type FeedPage = z.infer<typeof feedPageSchema>;
