import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { AnswerSpan, Reader } from '../../src/models/encoder-interfaces.js';
import { defaultModels } from '../../src/models/local/catalog.js';
import { findModel } from '../../src/models/local/model-source.js';
import { openEncoders } from '../../src/models/open-encoders.js';
import { loadSqlite } from '../../src/storage/sqlite/load-sqlite.js';
import { cacheFolder } from '../shared/cache-folder.js';

/** The reader that ships, with its outputs kept on disk. Never time it. */
export async function cachingReader(): Promise<Reader> {
  const { model, notice } = await openEncoders({}).reader();
  if (!model) throw new Error(notice);
  const name = findModel(defaultModels.reader)?.id.replace(/\W/g, '-');
  const file = new (loadSqlite())(join(cacheFolder(), `${name}.db`), { timeout: 60_000 });
  file.pragma('journal_mode = wal');
  file.pragma('synchronous = off');
  file.exec('create table if not exists readings (key text primary key, spans text)');
  const select = file.prepare<[string], string>('select spans from readings where key = ?').pluck();
  const insert = file.prepare('insert or ignore into readings values (?, ?)');

  async function readOne(reader: Reader, question: string, passage: string): Promise<AnswerSpan[]> {
    const key = createHash('sha1').update(`${question}\n${passage}`).digest('hex');
    if (!select.get(key)) {
      const [spans = []] = await reader.read(question, [passage]);
      insert.run(key, JSON.stringify(spans.map(({ start, end, score }) => [start, end, score])));
    }
    const rows: [number, number, number][] = JSON.parse(select.get(key) as string);
    return rows.map(([start, end, score]) => ({ start, end, score }));
  }

  return {
    read: (question, passages) => Promise.all(passages.map((passage) => readOne(model, question, passage))),
  };
}
