import { isAscii } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { SedimentError } from '../../memory/errors.js';

/**
 * What a file may be in without saying so: Unicode, and Windows' code page for each script. Further Latin code
 * pages are left out, because a few accents can't tell them from Windows-1252.
 */
const CANDIDATES = [
  ...['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'],
  ...['cp1252', 'cp1251', 'cp1253', 'cp1255', 'cp1256', 'cp874', 'cp932', 'cp949', 'gb18030', 'big5'],
];

/** One sentence in another script scores above this. An accent or two scores below, in whichever code page. */
const LEAST_CONFIDENCE = 0.15;

/** How many bytes the detector is shown, from the first that differs between encodings. */
const SAMPLE_BYTES = 4_096;

/** Turns bytes into text, in the named encoding or the detected one. `onEncoding` hears which was detected. */
export async function* decode(
  chunks: AsyncIterable<Buffer>,
  named: string | undefined,
  onEncoding: (encoding: string) => void,
): AsyncGenerator<string> {
  if (named !== undefined && !iconv.encodingExists(named))
    throw new SedimentError('invalid_input', `encoding: "${named}" is unknown. Try a name like shift_jis.`);
  let decoder = named === undefined ? undefined : iconv.getDecoder(named);
  let held: Buffer = Buffer.alloc(0);

  function open(): NonNullable<typeof decoder> {
    // Some words before that byte help the detector, in whole units of UTF-32.
    const start = Math.max(0, firstTellingByte(held) - 256) & ~3;
    const { encoding, confidence } = chardet.detect(held.subarray(start), {
      includeEncodings: CANDIDATES,
      maxBytes: SAMPLE_BYTES,
    });
    const likeliest = confidence < LEAST_CONFIDENCE ? 'windows-1252' : (encoding ?? 'utf-8');
    const name = likeliest.toLowerCase().replace(/^ascii$|^utf-8-sig$/, 'utf-8');
    onEncoding(name);
    return iconv.getDecoder(name as iconv.Encoding);
  }

  for await (const chunk of chunks) {
    if (decoder) {
      yield decoder.write(chunk);
      continue;
    }
    held = Buffer.concat([held, chunk]);
    // The first accent may come after a gigabyte of ASCII, which reads the same in any candidate.
    const telling = firstTellingByte(held);
    if (telling !== -1 && held.length - telling < SAMPLE_BYTES) continue;
    if (telling !== -1) decoder = open();
    yield decoder ? decoder.write(held) : held.toString();
    held = Buffer.alloc(0);
  }
  if (held.length > 0) {
    decoder = open();
    yield decoder.write(held);
  }
  yield decoder?.end() ?? '';
}

function firstTellingByte(bytes: Buffer): number {
  return isAscii(bytes) && !bytes.includes(0) ? -1 : bytes.findIndex((byte) => byte === 0 || byte > 0x7f);
}
