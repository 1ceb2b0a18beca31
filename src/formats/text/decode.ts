import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { SedimentError } from '../../memory/errors.js';

export interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

const MARKS: [hex: string, encoding: string][] = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** The encoding that a file's first bytes show, or undefined for UTF-8 and Windows-1252. */
export function wideEncoding(head: Buffer): string | undefined {
  const start = head.toString('hex', 0, 4);
  const marked = MARKS.find(([mark]) => start.startsWith(mark));
  if (marked) return marked[1];
  // Without a mark, UTF-16 shows in the zero bytes of its digits and punctuation, which all fall on one side.
  const sample = head.subarray(0, 2_000);
  const zeros = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) < sample.length / 10 || Math.min(even, odd) * 10 >= Math.max(even, odd)) return;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

export function openDecoder(encoding: string | undefined, onLegacy: (run: number) => void): Decoder {
  if (encoding === undefined) return lenientUtf8(onLegacy);
  if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  throw new SedimentError('invalid_input', `encoding: "${encoding}" is unknown. Try a name like shift_jis.`);
}

/** Over bytes read as Latin-1: a run of well-formed UTF-8 sequences. */
const UTF8_RUN =
  /((?:[\xc2-\xdf][\x80-\xbf]|\xe0[\xa0-\xbf][\x80-\xbf]|[\xe1-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}){1,4096})/;
const UNFINISHED = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/;

/**
 * Reads UTF-8, and any byte that isn't as Windows-1252. A file's first accent may come after a gigabyte of
 * ASCII, so the choice can't be made up front. `onLegacy` hears the longest run of such bytes in a chunk.
 */
function lenientUtf8(onLegacy: (run: number) => void): Decoder {
  let carried: Buffer = Buffer.alloc(0);
  const decodePiece = (piece: string, index: number): string => {
    const bytes = Buffer.from(piece, 'latin1');
    if (index % 2 === 1) return bytes.toString();
    for (const [run] of piece.matchAll(/[\x80-\xff]+/g)) onLegacy(run.length);
    return iconv.decode(bytes, 'windows-1252');
  };
  const decode = (bytes: Buffer): string =>
    isUtf8(bytes) ? bytes.toString() : bytes.toString('latin1').split(UTF8_RUN).map(decodePiece).join('');
  return {
    write(chunk) {
      const bytes = carried.length > 0 ? Buffer.concat([carried, chunk]) : chunk;
      const whole = bytes.length - (UNFINISHED.exec(bytes.subarray(-3).toString('latin1'))?.[0].length ?? 0);
      carried = bytes.subarray(whole);
      return decode(bytes.subarray(0, whole));
    },
    end: () => decode(carried),
  };
}
