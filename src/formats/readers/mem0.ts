import { type Fields, fields, label, list, scalars, text, time } from '../messages/fields.js';
import { type JsonRecord, readJsonRecords } from '../text/json-records.js';
import { allLines } from '../text/lines.js';
import { readFrontMatter } from '../text/markdown.js';
import type { TextFile } from '../text/text-file.js';
import { damage, type Format, type ImportItem, relationEntry, skip, warning } from './format.js';

/** What `get_all` returns unless it is asked for more. */
const DEFAULT_ROWS = 20;

export const mem0: Format = {
  name: 'mem0',
  description: 'a mem0 dump',
  matchesRecord: (value) => rowsIn(value).some((row) => text(row.memory) !== undefined || isOpenMemory(row)),
  matchesText: hasBlocks,
  async *read(file, { me }) {
    const { users, rows } = await countRows(file);
    const chosen = me !== undefined && users.has(me);
    if (rows === DEFAULT_ROWS) {
      yield warning(
        `It has exactly ${DEFAULT_ROWS} memories, which is mem0's default limit. There may be more.`,
      );
    }
    if (users.size > 1 && !chosen) {
      yield warning(
        `It holds ${users.size} users' memories, kept apart by user id. To import one, set --me ID.`,
      );
    }
    for await (const { value, where, problem } of recordsOf(file)) {
      if (problem !== undefined) yield damage(where, problem);
      if (text(fields(value).next))
        yield warning('It is one page of several. Save and import the others too.');
      for (const row of rowsIn(value)) {
        const user = userOf(row);
        if (chosen && user !== undefined && user !== me) yield skip('another user');
        else yield readRow(row, where, users.size > 1 && !chosen ? user : undefined);
      }
      for (const edge of list(fields(value).relations).map(fields)) {
        const target = edge.target ?? edge.destination;
        yield relationEntry([edge.source, edge.relationship ?? edge.relation, target], where, 'mem0');
      }
    }
  },
};

function recordsOf(file: TextFile): AsyncIterable<JsonRecord> {
  return hasBlocks(file) ? readBlocks(file) : readJsonRecords(file);
}

function rowsIn(value: unknown): Fields[] {
  if (value === undefined) return [];
  const { results, memories } = fields(value);
  return ([value, results, memories].find(Array.isArray) ?? [value]).map(fields);
}

function isOpenMemory(row: Fields): boolean {
  return text(row.content) !== undefined && typeof row.state === 'string' && !('role' in row);
}

function userOf(row: Fields): string | undefined {
  return label(row.user_id) ?? label(row.userId);
}

async function countRows(file: TextFile): Promise<{ users: Set<string>; rows: number }> {
  const users = new Set<string>();
  let rows = 0;
  for await (const { value } of recordsOf(file)) {
    for (const row of rowsIn(value)) {
      const user = userOf(row);
      if (user !== undefined) users.add(user);
      rows += 1;
    }
  }
  return { users, rows };
}

function readRow(row: Fields, where: string, owner: string | undefined): ImportItem {
  const words = text(row.memory) ?? text(row.content);
  if (words === undefined) return damage(where, 'a row has no memory text');
  if ((row.state ?? 'active') !== 'active') return skip('no longer active');
  const { agent_id, run_id, actor_id, expiration_date, attributedTo, attributed_to = attributedTo } = row;
  const [user, id] = [userOf(row), label(row.id)];
  return {
    type: 'entry',
    where,
    // OpenMemory's backup holds each memory twice, and names the user only once.
    conversation: user === undefined || isOpenMemory(row) ? 'mem0' : `mem0:${user}`,
    // mem0's own ids are UUIDs. A row number would make another dump look like an edit of this one.
    id: id !== undefined && id.length >= 16 ? id : undefined,
    role: 'user',
    origin: 'import',
    name: owner,
    text: words.trim(),
    at: time(row.updated_at) ?? time(row.updatedAt) ?? time(row.created_at) ?? time(row.createdAt),
    metadata: {
      ...scalars({ user_id: user, agent_id, run_id, actor_id, attributed_to, expiration_date }),
      ...scalars(row.metadata),
    },
    memory: { kind: 'fact', entity: owner, tags: list(row.categories).flatMap((tag) => label(tag) ?? []) },
  };
}

/** Whether it is the export of mem0's editor plugin: Markdown, with front matter above each memory. */
function hasBlocks({ head }: TextFile): boolean {
  return /^---\nid:.*\ncreated_at:.*\ntype:.*\nconfidence:/m.test(head.slice(0, 2_000));
}

/** Converts each block back to the row that mem0 made it from. */
async function* readBlocks(file: TextFile): AsyncGenerator<JsonRecord> {
  const lines = await allLines(file.chunks());
  const starts = lines.flatMap((line, at) => (line === '---' && lines[at + 1]?.startsWith('id:') ? at : []));
  for (const [index, start] of starts.entries()) {
    const block = lines.slice(start, starts[index + 1]);
    const { properties, length } = readFrontMatter(block);
    const { id, created_at, categories, ...metadata } = properties;
    const memory = block.slice(length).join('\n');
    yield {
      where: `line ${start + 1}`,
      value: { id, created_at, memory, categories: label(categories)?.split(','), metadata },
    };
  }
}
