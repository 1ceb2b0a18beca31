import { decodeBlock, encodeBlock, type StoredBlock } from '../../src/storage/search/block.js';
import { loadSqlite } from '../../src/storage/sqlite/load-sqlite.js';
import { YEAR_MS } from './history.js';

/**
 * Makes the messages in a file's one subject `times` as many, by retelling them as `history` does. It copies their
 * rows, index and vectors, which is much quicker than adding and embedding them. It copies no memories.
 */
export function multiplyMessages(database: string, times: number): void {
  const file = new (loadSqlite())(database);
  file.pragma('journal_mode = off');
  file.pragma('synchronous = off');

  /** Copies the rows that a table has now, with some columns changed. */
  const copier = (table: string, changed: Record<string, string>, where = 'true') => {
    const columns = (file.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name);
    file.exec(`create temporary table original_${table} as select * from ${table} where ${where}`);
    const values = columns.map((name) => changed[name] ?? name);
    return file.prepare(`insert into ${table} select ${values} from original_${table}`);
  };
  const id = '@prefix || id';
  const copiers = [
    copier('episodes', {
      id,
      conversation: '@prefix || conversation',
      speaker: 'speaker || @suffix',
      said_at: 'said_at - @earlier',
    }),
    copier('search_items', { id, block: 'block + @firstBlock' }, "kind = 'episode'"),
    copier('search_vectors', { id, passage: '@prefix || passage' }, 'id in (select id from episodes)'),
  ];
  const blocks = file
    .prepare<[], StoredBlock>("select * from search_blocks where kind = 'episode' order by number")
    .all();
  const insertBlock = file.prepare(`insert into search_blocks
    values (@subject, @kind, @number, @version, @model, @completeFor, @entries, @postings, @signs, @owners)`);

  for (let copy = 1; copy < times; copy++) {
    const [prefix, suffix, earlier] = [`~${`${copy}`.padStart(4, '0')}`, `x${copy}`, copy * YEAR_MS];
    const firstBlock = copy * blocks.length;
    file.transaction(() => {
      for (const statement of copiers) statement.run({ prefix, suffix, earlier, firstBlock });
      for (const row of blocks) {
        const block = decodeBlock(row);
        const entries = block.entries.map((entry) => ({
          ...entry,
          id: prefix + entry.id,
          conversation: prefix + entry.conversation,
          speaker: entry.speaker && entry.speaker + suffix,
          saidAt: entry.saidAt && entry.saidAt - earlier,
        }));
        insertBlock.run({ ...row, ...encodeBlock({ ...block, number: firstBlock + block.number, entries }) });
      }
    })();
  }
  file.close();
}
