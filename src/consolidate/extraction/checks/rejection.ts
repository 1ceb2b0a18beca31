import { z } from 'zod';
import { describeIssues } from '../../../models/language/json.js';
import { findShown } from '../../../models/language/prompt-text.js';
import type { Extraction } from '../../../roles.js';
import type { Checker, Proposed } from './checker.js';

/** Why one item of a reply is refused. The other items go on. */
export class Rejection extends Error {}

/** Quotes and shortens a model's text, for use in a reason. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text);
}

/** The item that was shown under an id. An unknown id rejects the reply's item. */
export function lookUp<Item>(shown: Map<string, Item>, id: string, field: string): Item {
  const item = findShown(shown, id);
  if (item === undefined) throw new Rejection(`${field}: ${quoted(id)} is not among the ids shown`);
  return item;
}

export type Checked = Pick<Extraction, 'candidates' | 'rejected'>;

/** A list's items after the checks that reject outright, and before their doubts are settled. */
export interface CheckedItems extends Pick<Extraction, 'rejected'> {
  proposed: Proposed[];
}

const citationSchema = z.object({ evidence_episode_ids: z.array(z.string()) });

/** Checks each item of a list by itself. A reason starts with the list's name. */
export async function checkItems<Item>(
  checker: Checker,
  list: string,
  items: unknown[] | null | undefined,
  schema: z.ZodType<Item>,
  check: (checker: Checker, item: Item) => Promise<Proposed>,
): Promise<CheckedItems> {
  const checked: CheckedItems = { proposed: [], rejected: [] };
  for (const item of items ?? []) {
    try {
      const parsed = schema.safeParse(item);
      if (!parsed.success) throw new Rejection(describeIssues(parsed.error));
      checked.proposed.push(await check(checker, parsed.data));
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      const cited = citationSchema.safeParse(item).data?.evidence_episode_ids ?? [];
      checked.rejected.push({
        reason: `${list}: ${error.message}.`,
        episodeIds: cited.flatMap((id) => findShown(checker.input.passages, id)?.episode.id ?? []),
      });
    }
  }
  return checked;
}
