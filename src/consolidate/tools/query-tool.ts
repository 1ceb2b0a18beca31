import { z } from 'zod';
import { readRevision, visibleScopes } from '../../ledger/binding.js';
import { listMemories, passes } from '../../ledger/listings.js';
import { loadMemories } from '../../ledger/memories.js';
import { listScopes } from '../../ledger/surfaces.js';
import { interleave } from '../../memory/collections.js';
import type { Memory } from '../../memory/records/memory.js';
import { embedClaims, similarMemories } from '../../recall/similar-memories.js';
import type { Workspace } from '../../workspace.js';
import type { ToolContext } from './tool-context.js';
import { nextPage, positionIn } from './tool-cursor.js';
import type { ToolInput, ToolOutput } from './tool-schemas.js';

/** Per scope. Every memory is somewhat near in meaning, so few are taken on that ground alone. */
const BY_KEYWORD = 300;
const BY_VECTOR = 10;
const EXCERPT_LENGTH = 200;

export async function queryMemories(
  { workspace }: ToolContext,
  { query = '', kinds, states, limit, cursor }: ToolInput<'SubjektivMemoryQuery'>,
): Promise<ToolOutput<'SubjektivMemoryQuery'>> {
  const listing = { request: [query, kinds, states], version: await readRevision(workspace) };
  const filter = { kinds, states, limit };
  if (query.trim() === '') {
    const page = await listMemories(workspace, {
      ...filter,
      cursor: positionIn(listing, cursor, z.string()),
    });
    return { items: page.items.map(summarise), ...nextPage(listing, page.nextCursor) };
  }
  const start = positionIn(listing, cursor, z.int().min(0)) ?? 0;
  const end = start + limit;
  const found = (await search(workspace, query)).filter((memory) => passes(memory, filter));
  return {
    items: found.slice(start, end).map(summarise),
    ...nextPage(listing, end < found.length ? end : null),
  };
}

/** Unlike recall, this reaches retracted memories, which a decider must see in order not to revive them. */
async function search(workspace: Workspace, text: string): Promise<Memory[]> {
  const [embedded] = await embedClaims(workspace, [text]);
  const rankings: string[][] = [];
  for (const scope of visibleScopes(workspace) ?? (await listScopes(workspace))) {
    const { byKeyword, byVector } = await similarMemories(workspace, {
      text,
      scope,
      embedded,
      limit: BY_KEYWORD,
    });
    rankings.push(
      byKeyword,
      byVector.slice(0, BY_VECTOR).map(({ id }) => id),
    );
  }
  return loadMemories(workspace, interleave(rankings));
}

function summarise(memory: Memory): ToolOutput<'SubjektivMemoryQuery'>['items'][number] {
  const { id, changeId, kind, state, claim, body, evidence, recordedAt, supersededBy } = memory;
  return {
    id,
    change_id: changeId,
    kind,
    state,
    claim,
    excerpt: (body ?? evidence[0]?.quote ?? '').slice(0, EXCERPT_LENGTH).toWellFormed(),
    updated_at: recordedAt,
    ...(supersededBy !== null && { superseded_by: supersededBy }),
  };
}
