import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Embedder, Embedding } from '../../src/index.js';
import { openEncoders } from '../../src/models/open-encoders.js';
import { loadSqlite } from '../../src/storage/sqlite/load-sqlite.js';
import { cacheFolder } from './cache-folder.js';

interface Row {
  vector: Buffer;
  pieces: string | null;
  signs: Buffer | null;
}

/** The embedder that ships, or another by name. */
export async function realEmbedder(name?: string): Promise<Embedder> {
  const { model, notice } = await openEncoders({ embedder: name }).embedder();
  if (!model) throw new Error(notice);
  return model;
}

/** The real embedder, with its outputs kept on disk and shared by all benchmarks. Never time it. */
export async function cachingEmbedder(name?: string): Promise<Embedder> {
  const real = await realEmbedder(name);
  const file = new (loadSqlite())(join(cacheFolder(), 'embeddings.db'), { timeout: 60_000 });
  file.pragma('journal_mode = wal');
  file.pragma('synchronous = off');
  file.exec(
    'create table if not exists embeddings (key blob primary key, vector blob, pieces text, signs blob)',
  );
  const select = file.prepare<[Buffer], Row>('select vector, pieces, signs from embeddings where key = ?');
  const insert = file.prepare('insert or ignore into embeddings values (?, ?, ?, ?)');

  return {
    ...real,
    async embed(texts, purpose, options) {
      const keyOf = (text: string): Buffer =>
        createHash('sha1').update(`${real.id}\n${purpose}\n${text}`).digest();
      const missing = [...new Set(texts)].filter((text) => !select.get(keyOf(text)));
      if (missing.length > 0) {
        const embeddings = await real.embed(missing, purpose, options);
        file.transaction(() => {
          embeddings.forEach(({ vector, tokens }, index) => {
            const pieces = tokens ? JSON.stringify(tokens.pieces) : null;
            insert.run(keyOf(missing[index] as string), vector, pieces, tokens?.signs ?? null);
          });
        })();
      }
      return texts.map((text) => toEmbedding(select.get(keyOf(text)) as Row));
    },
  };
}

function toEmbedding({ vector, pieces, signs }: Row): Embedding {
  return {
    vector: new Float32Array(new Uint8Array(vector).buffer),
    ...(pieces && signs && { tokens: { pieces: JSON.parse(pieces), signs } }),
  };
}
