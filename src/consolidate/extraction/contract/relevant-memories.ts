import { nowMs, visibleScopes, writeScope } from '../../../ledger/binding.js';
import { attributeKeyOf } from '../../../ledger/keys.js';
import { isCurrent, readRecords } from '../../../ledger/records/read-records.js';
import { seedPredicates } from '../../../memory/records/predicate.js';
import { bySaying } from '../../../memory/rules/series.js';
import { estimateTokens } from '../../../memory/text/tokens.js';
import { toIso } from '../../../memory/time.js';
import { embedClaims, similarMemories } from '../../../recall/similar-memories.js';
import type { Workspace } from '../../../workspace.js';
import { isFirstHand, type KnownMemory, type Passage, speakersOf } from './briefing.js';

const MOST_SHOWN = 40;
const NEAREST_PER_PASSAGE = 4;
const MOST_SPEAKERS = 10;

/** For an id, a type, a predicate and a date. */
const LINE_OVERHEAD_TOKENS = 14;

/** The current memories that these passages are likeliest to repeat or change, within a fixed allowance. */
export async function relevantMemories(
  workspace: Workspace,
  passages: Passage[],
  { tokens, signal }: { tokens: number; signal?: AbortSignal },
): Promise<KnownMemory[]> {
  const scopes = visibleScopes(workspace) ?? [writeScope(workspace)];
  const current = workspace.database
    .selectFrom('memories')
    .select('id')
    .where('subject', '=', workspace.subject)
    .where('scope', 'in', scopes)
    .where('currentUntil', '>', nowMs(workspace))
    .orderBy('latestAt', 'desc')
    .orderBy('id', 'desc')
    .limit(MOST_SHOWN);
  const newest = await current.execute();
  if (newest.length === 0) return [];

  // "These days I'm at Tidewell" resembles nothing that it replaces, so a speaker's single-valued attributes always go in.
  const keys = speakersOf(passages)
    .slice(0, MOST_SPEAKERS)
    .flatMap((entity) =>
      seedPredicates
        .filter(({ cardinality }) => cardinality === 'one')
        .flatMap(({ name }) => attributeKeyOf({ entity, predicate: name }) ?? []),
    );
  const profile = keys.length > 0 ? await current.where('attributeKey', 'in', keys).execute() : [];
  const nearest = await nearestMemories(workspace, passages, scopes, signal);
  const ids = new Set([
    ...profile.slice(0, MOST_SHOWN / 4).map(({ id }) => id),
    ...nearest.slice(0, MOST_SHOWN * 2),
    ...newest.map(({ id }) => id),
  ]);

  let room = tokens;
  return (await readRecords(workspace, [...ids]))
    .filter((record) => isCurrent(record) && record.head.basis !== 'derived')
    .map(({ row, head, moments }) => {
      const saidAt = moments.toSorted(bySaying).at(-1)?.saidAt;
      return {
        id: row.id,
        statement: head.statement,
        saidOn: saidAt ? toIso(saidAt).slice(0, 10) : undefined,
      };
    })
    .slice(0, MOST_SHOWN)
    .filter(({ statement }) => {
      const size = estimateTokens(statement.claim) + LINE_OVERHEAD_TOKENS;
      if (size > room) return false;
      room -= size;
      return true;
    });
}

/** Best first: a memory scores by its best place in any one passage's keyword and vector lists together. */
async function nearestMemories(
  workspace: Workspace,
  passages: Passage[],
  scopes: string[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const texts = passages.filter(isFirstHand).map(({ text }) => text);
  const vectors = await embedClaims(workspace, texts, signal);
  const best = new Map<string, number>();
  for (const [index, text] of texts.entries()) {
    for (const scope of scopes) {
      const request = { text, scope, limit: NEAREST_PER_PASSAGE, embedded: vectors[index] };
      const { byKeyword, byVector } = await similarMemories(workspace, request);
      const scores = new Map(byKeyword.map((id, rank) => [id, 0.5 / (rank + 1)]));
      for (const { id, similarity } of byVector) scores.set(id, (scores.get(id) ?? 0) + similarity);
      for (const [id, score] of scores) best.set(id, Math.max(score, best.get(id) ?? 0));
    }
  }
  return [...best].sort((a, b) => b[1] - a[1]).map(([id]) => id);
}
