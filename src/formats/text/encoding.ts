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

/** How much of a file the detector is shown. Its first accent may come late. */
const SAMPLE_BYTES = 4 * 2 ** 20;

export async function detectEncoding(chunks: AsyncIterable<Buffer>): Promise<string> {
  const detector = new chardet.UniversalDetector({ includeEncodings: CANDIDATES, maxBytes: SAMPLE_BYTES });
  try {
    for await (const chunk of chunks) {
      detector.feed(chunk);
      if (detector.done) break;
    }
  } catch {
    // A file that breaks off is judged by its sound part. Reading it meets the fault again, and reports it.
  }
  return (detector.close().encoding ?? 'utf-8').toLowerCase().replace(/^ascii$|^utf-8-sig$/, 'utf-8');
}

export async function* decode(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  if (!iconv.encodingExists(encoding))
    throw new SedimentError(
      'invalid_input',
      `encoding: "${encoding}" is unknown. Try a name like shift_jis.`,
    );
  const decoder = iconv.getDecoder(encoding);
  for await (const chunk of chunks) yield decoder.write(chunk);
  yield decoder.end() ?? '';
}
