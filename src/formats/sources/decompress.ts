import { pipeline, Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { SedimentError } from '../../memory/errors.js';
import { allowedExpansion, importLimits } from '../limits.js';
import { CHUNK_BYTES } from './source.js';

type Decompressor = (options: { chunkSize: number }) => Transform;

/** The decompressor that a file's first bytes call for, if any. */
export function decompressorFor(head: Buffer): Decompressor | undefined {
  const magic = head.toString('hex', 0, 4);
  if (magic.startsWith('1f8b')) return zlib.createGunzip;
  if (magic !== '28b52ffd') return undefined;
  const { createZstdDecompress } = zlib as { createZstdDecompress?: Decompressor };
  if (createZstdDecompress) return createZstdDecompress;
  throw new SedimentError(
    'invalid_input',
    'It is compressed with Zstandard, which needs Node 22.15 or later. Or unpack it with `zstd -d`.',
  );
}

export async function* decompress(
  chunks: AsyncIterable<Buffer>,
  decompressor: Decompressor,
  packedSize: number,
): AsyncGenerator<Buffer> {
  // A failure destroys the last stream with its error, so it reaches the loop and not the callback.
  const unpacked = pipeline(Readable.from(chunks), decompressor({ chunkSize: CHUNK_BYTES }), () => {});
  let size = 0;
  for await (const chunk of unpacked) {
    size += chunk.length;
    if (size > allowedExpansion(packedSize)) {
      throw new SedimentError(
        'limit_exceeded',
        `It expands to over ${importLimits.expansion} times its size. If you trust it, unpack it first.`,
      );
    }
    yield chunk;
  }
}
