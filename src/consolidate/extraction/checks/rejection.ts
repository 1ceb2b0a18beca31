import { z } from 'zod';
import { describeIssues } from '../../../models/language/json.js';
import type { Extraction } from '../../../roles.js';
import type { Checker, Proposed } from './checker.js';

/** Why one item of a reply is refused. The other items go on. */
export class Rejection extends Error {}

/** A model's words inside a reason, kept short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40).toWellFormed()}…` : text);
}

/** The item that was shown under an id. Models are apt to change an id's case, or to wrap it in brackets. */
export function findShown<Item>(shown: Map<string, Item>, id: string): Item | undefined {
  return shown.get(id) ?? shown.get(id.toLowerCase().replace(/^\[|\]$/g, ''));
}

/** As `findShown`, but an unknown id rejects the item that holds it. */
export function lookUp<Item>(shown: Map<string, Item>, id: string, field: string): Item {
  const item = findShown(shown, id);
  if (item === undefined) throw new Rejection(`${field}: ${quoted(id)} is not among the ids shown`);
  return item;
}

export type Checked = Pick<Extraction, 'candidates' | 'rejected'>;

/** Items that have met the checks of proof, and whose doubts are yet to be settled. */
export interface Screened extends Pick<Extraction, 'rejected'> {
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
): Promise<Screened> {
  const checked: Screened = { proposed: [], rejected: [] };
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
        episodeIds: cited.flatMap((id) => findShown(checker.briefing.passages, id)?.episode.id ?? []),
      });
    }
  }
  return checked;
}
