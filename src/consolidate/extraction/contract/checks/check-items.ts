import type { z } from 'zod';
import type { NewCandidate } from '../../../../memory/records/candidate.js';
import { describeIssues } from '../../../../models/language/find-json.js';
import type { Extraction } from '../../../../roles.js';
import { Rejection } from './rejection.js';

export type Checked = Pick<Extraction, 'candidates' | 'rejected'>;

/** Checks each item of a list by itself. A reason starts with the list's name. */
export async function checkItems<Item>(
  list: string,
  items: unknown[] | null | undefined,
  schema: z.ZodType<Item>,
  check: (item: Item) => Promise<NewCandidate | undefined>,
): Promise<Checked> {
  const checked: Checked = { candidates: [], rejected: [] };
  for (const item of items ?? []) {
    try {
      const parsed = schema.safeParse(item);
      if (!parsed.success) throw new Rejection(describeIssues(parsed.error));
      const candidate = await check(parsed.data);
      if (candidate) checked.candidates.push(candidate);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      checked.rejected.push({ reason: `${list}: ${error.message}.` });
    }
  }
  return checked;
}
