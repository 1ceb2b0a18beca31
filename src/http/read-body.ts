import { messageOf, SedimentError } from '../memory/errors.js';
import { runSteps, type Steps } from '../memory/steps.js';
import { runInSlices } from '../storage/share-event-loop.js';
import { type HttpContext, MIB } from './services.js';

/** A request holds a slot while its body arrives, so an upload that stalls this long is dropped. */
const STALL_MS = 30_000;

/** Room for the largest `add`, with full metadata on every message. */
const MAX_VALUES = 500_000;
const MAX_DEPTH = 64;

/** The body's bytes, up to a limit. A declared length past it is refused before any are read. */
export async function* readBytes({ env, req }: HttpContext, limitMib: number): AsyncGenerator<Uint8Array> {
  const checkSize = (size: number): void => {
    if (size > limitMib * MIB) throw new SedimentError('limit_exceeded', `The body is over ${limitMib} MiB.`);
  };
  checkSize(Number(req.header('content-length')));
  // Node's own stream costs far less than the web stream that would wrap it.
  const chunks = (env?.incoming ?? req.raw.body)?.[Symbol.asyncIterator]();
  for (let size = 0; chunks; ) {
    const chunk = await nextChunk(chunks);
    if (!chunk) return;
    size += chunk.length;
    checkSize(size);
    yield chunk;
  }
}

function nextChunk(chunks: AsyncIterator<Uint8Array>): Promise<Uint8Array | undefined> {
  return new Promise((resolve, reject) => {
    const broken = (cause?: unknown) =>
      reject(new SedimentError('invalid_input', 'The body stopped arriving.', { cause }));
    const deadline = setTimeout(broken, STALL_MS);
    chunks
      .next()
      .then(({ value }) => resolve(value), broken)
      .finally(() => clearTimeout(deadline));
  });
}

export async function readJson(context: HttpContext, limitMib: number): Promise<unknown> {
  return (await readJsonText(context, limitMib)).value;
}

/** The body's text and its parsed value. An empty body is read as `{}`. */
export async function readJsonText(
  context: HttpContext,
  limitMib: number,
): Promise<{ text: string; value: unknown }> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readBytes(context, limitMib)) chunks.push(chunk);
  const steps = parseJson(chunks);
  const isLarge = chunks.reduce((size, { length }) => size + length, 0) > MIB;
  const body = isLarge ? await runInSlices(steps) : runSteps(steps);
  limitComplexity(body.value);
  return body;
}

function* parseJson(chunks: Uint8Array[]): Steps<{ text: string; value: unknown }> {
  const bytes = Buffer.concat(chunks);
  yield;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    yield;
    return { text, value: text.trim() === '' ? {} : JSON.parse(text) };
  } catch (cause) {
    throw new SedimentError('invalid_input', `The body is not JSON in UTF-8: ${messageOf(cause)}`, { cause });
  }
}

/** Limits a body's values and depth. A few megabytes can hold millions of values, and validation would report each. */
function limitComplexity(body: unknown): void {
  let level = [body];
  for (let depth = 0, values = 0; level.length > 0; depth++) {
    values += level.length;
    if (values > MAX_VALUES || depth > MAX_DEPTH) {
      throw new SedimentError(
        'limit_exceeded',
        `The body may hold ${MAX_VALUES} values, nested ${MAX_DEPTH} deep.`,
      );
    }
    level = level.flatMap((value) => (typeof value === 'object' && value ? Object.values(value) : []));
  }
}
