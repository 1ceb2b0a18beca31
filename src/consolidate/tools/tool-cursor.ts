import { z } from 'zod';
import { digest } from '../../ledger/keys.js';
import { decodeCursor, encodeCursor } from '../../ledger/paging.js';
import { SedimentError } from '../../memory/errors.js';

/** What a listing was asked for, and the state of memory that it was drawn from. */
export interface Listing {
  request: unknown;
  version: string | number;
}

/** The paging fields of an answer. `position` is null on the last page. */
export function nextPage(listing: Listing, position: unknown): { next_cursor?: string; has_more: boolean } {
  if (position === null) return { has_more: false };
  return { next_cursor: encodeCursor([keyOf(listing), listing.version, position]), has_more: true };
}

/** Pages from before and after a change would skip or repeat items, so a cursor lasts only until one. */
export function positionIn<Position>(
  listing: Listing,
  cursor: string | undefined,
  schema: z.ZodType<Position>,
): Position | undefined {
  if (!cursor) return undefined;
  const [key, version, position] = decodeCursor(cursor, z.tuple([z.string(), z.unknown(), schema]));
  if (key !== keyOf(listing)) throw new SedimentError('invalid_input', 'cursor: it is from another request.');
  if (version !== listing.version)
    throw new SedimentError(
      'stale_cursor',
      'Memory has changed since that page. Start again without a cursor.',
    );
  return position as Position;
}

function keyOf({ request }: Listing): string {
  return digest(JSON.stringify(request)).slice(0, 8);
}
