import { type ParseError, parse as parseWithComments } from 'jsonc-parser';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import { importLimits } from '../limits.js';
import { CUT_OFF, type Extent, extentOfValue, NOT_JSON, readSlices, TOO_MANY } from './json-scan.js';
import { readLines, TOO_LONG } from './lines.js';
import type { TextFile } from './text-file.js';

// A streaming JSON parser stops at its first error. To carry on after a damaged record, this file finds where each
// record ends, and parses the records one at a time.

/** A line of JSONL, an element of a top-level array, or a whole top-level object. */
export interface JsonRecord {
  where: string;
  value?: unknown;
  /** Why there is no value. */
  problem?: string;
}

type Text = Pick<TextFile, 'head' | 'chunks'>;

/** A record up to this size gets a second, slower reading that allows comments, trailing commas and NaN. */
const MAX_LENIENT_LENGTH = 1_000_000;
const STRING_OR_NON_NUMBER = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g;

const SCALAR = String.raw`(?:"(?:[^"\\]|\\.){0,400}"|[\w.+-]{1,40})`;
const KEY = String.raw`"[\w-]{1,40}"`;
const FIRST_KEYS = new RegExp(String.raw`^\{\s*(${KEY})(?:\s*:\s*${SCALAR}\s*,\s*(${KEY}))?`);
/** The start of an object whose records are in a list named `conversations`. */
const WRAPPER = new RegExp(
  String.raw`^\s*\{\s*(?:${KEY}\s*:\s*${SCALAR}\s*,\s*){0,20}"conversations"\s*:\s*\[`,
);
const CHAT_EXPORT = /"(?:messages|personal_information|chats)"\s*:\s*[[{]/;
const AFTER_OBJECT = String.raw`(?<=\}\s{0,200},\s{0,200})\{`;
const MAX_OPENING_LENGTH = 4_000;
const MAX_OPENINGS = 16;

export function looksLikeJson(head: string): boolean {
  const start = head.slice(0, 10_000).replace(/^\s*(?:(?:\/\/.*\n|\/\*[^*]*\*\/|```\w*\n)\s*)*/, '');
  return /^(?:\{\s*["}/]|\[\s*[[{\]/])/.test(start) || isJsonLines(head);
}

/** Reads JSON of any size, one record at a time. A damaged record is reported, and the later ones are still read. */
export function readJsonRecords(file: Text): AsyncIterable<JsonRecord> {
  return isJsonLines(file.head) ? readJsonLines(file) : readDocument(file);
}

function parseRecord(text: string): Omit<JsonRecord, 'where'> {
  try {
    return { value: JSON.parse(text) };
  } catch {
    if (text.length > MAX_LENIENT_LENGTH) return { problem: NOT_JSON };
    const errors: ParseError[] = [];
    const finite = text.replace(STRING_OR_NON_NUMBER, (_, string) => string ?? 'null');
    const value = parseWithComments(finite, errors, { allowTrailingComma: true });
    return errors.length === 0 ? { value } : { problem: NOT_JSON };
  }
}

function isWhole(line: string): boolean {
  const extent = /^[{[]/.test(line) ? extentOfValue(line) : undefined;
  return extent !== undefined && 'end' in extent && extent.end === line.length;
}

function isJsonLines(head: string): boolean {
  const lines = head.trimStart().split('\n', 20);
  const [first = '', ...others] = lines.map((line) => line.trim()).filter((line) => /^[^/#`]/.test(line));
  if (others.length === 0) return false;
  if (isWhole(first)) return /^(?:\{|\[\s*\{)/.test(first);
  // The first line may be the damaged one.
  if (/^(?:\[|\{$)/.test(first) || /[[{]$/.test(first)) return false;
  return lines.some((line) => line.startsWith('{"') && isWhole(line.trimEnd()));
}

async function* readJsonLines(file: Text): AsyncGenerator<JsonRecord> {
  for await (const { number, text } of readLines(file.chunks())) {
    const where = `line ${number}`;
    const line = text?.trim();
    if (line === undefined) yield { where, problem: TOO_LONG };
    else yield* recordsOfLine(line, where);
  }
}

/** A line may hold several records, if two programs wrote at once, or files were joined without a final newline. */
function* recordsOfLine(line: string, where: string): Generator<JsonRecord> {
  for (let rest = line; !/^(?:$|\/\/|#|```)/.test(rest); ) {
    const extent = /^[{[]/.test(rest) ? extentOfValue(rest) : undefined;
    if (!extent || 'problem' in extent) return yield { where, problem: extent?.problem ?? NOT_JSON };
    yield { where, ...parseRecord(rest.slice(0, extent.end)) };
    rest = rest.slice(extent.end).replace(/^[\s,]+/, '');
  }
}

async function* readDocument(file: Text): AsyncGenerator<JsonRecord> {
  const window = new TextWindow(file.chunks());
  const openings = new Set<string>();
  const wrapper = WRAPPER.exec(file.head.slice(0, 10_000))?.[0];
  // A wrapper that holds messages rather than conversations is itself one conversation.
  const unwrap = wrapper !== undefined && /"(?:mapping|chat_messages|messages)"/.test(file.head);
  let inArray = unwrap;
  let count = 0;
  try {
    if (unwrap) {
      while (window.text.length < wrapper.length && (await window.grow()));
      window.take(wrapper.length);
    }
    while (await skipSeparators(window)) {
      await shareEventLoop();
      if (inArray ? await isEndOfArray(window, unwrap) : window.text[0] === '[') {
        window.take(1);
        if (unwrap) return;
        inArray = !inArray;
        continue;
      }
      const where = `record ${++count}, line ${window.line}`;
      const extent = await measure(window);
      const opening = openingOf(window.text);
      if (opening && openings.size < MAX_OPENINGS) openings.add(opening);
      if ('end' in extent) {
        yield { where, ...parseRecord(window.take(extent.end)) };
        continue;
      }
      const isTooLargeOrCutOff = [TOO_LONG, TOO_MANY, CUT_OFF].includes(extent.problem);
      if (
        isTooLargeOrCutOff &&
        count === 1 &&
        !inArray &&
        /^\s*\{/.test(file.head) &&
        CHAT_EXPORT.test(file.head)
      ) {
        window.take(window.text.length);
        return yield* readSlices(file.chunks());
      }
      yield { where, problem: extent.problem };
      // The brackets no longer balance, so find the next record by the keys that earlier records began with.
      const next = inArray ? [...openings].join('|') || AFTER_OBJECT : String.raw`(?<=\n)\{`;
      // Skip the part that was nested too deeply. Otherwise it would be scanned again from each of its brackets.
      window.take(extent.read ?? 1);
      if (!(await window.seek(new RegExp(next), MAX_OPENING_LENGTH))) return;
    }
    if (inArray && count > 0) yield { where: `line ${window.line}`, problem: 'the file is cut off here' };
  } finally {
    await window.close();
  }
}

async function skipSeparators(window: TextWindow): Promise<boolean> {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: padding, and the end-of-file mark of DOS
  while (await window.seek(/[^\s,\x00\x1a]/, 0)) {
    // JSON that was copied out of a chat keeps its code fence.
    if (window.text.length < 2) await window.grow();
    if (!/^(?:`|\/[/*])/.test(window.text)) return true;
    const closer = window.text.startsWith('/*') ? '*/' : '\n';
    const end = window.text.indexOf(closer, 1);
    if (end !== -1) window.take(end + closer.length);
    else if (window.text.length > importLimits.record || !(await window.grow())) return false;
  }
  return false;
}

/** Whether a `]` ends the list of records. If more of a record follows it, it is a stray one in a damaged record. */
async function isEndOfArray(window: TextWindow, wrapped: boolean): Promise<boolean> {
  if (window.text[0] !== ']') return false;
  while (window.text.length < 1_000 && (await window.grow()));
  return wrapped ? !/^\]\s*\}\s*[,\]]/.test(window.text) : !/^\]\s*[,}\]"]/.test(window.text);
}

async function measure(window: TextWindow): Promise<NonNullable<Extent>> {
  if (!/^[{[]/.test(window.text)) {
    const scalar = new RegExp(`^${SCALAR}(?=\\s*[,\\]])`).exec(window.text);
    return scalar ? { end: scalar[0].length } : { problem: NOT_JSON };
  }
  for (;;) {
    const extent = extentOfValue(window.text);
    const length = extent && 'end' in extent ? extent.end : window.text.length;
    if (extent && 'problem' in extent) return extent;
    if (length > importLimits.record) return { problem: TOO_LONG };
    if (extent) return extent;
    if (!(await window.grow())) return { problem: CUT_OFF };
  }
}

/** A pattern for objects that begin with the same keys as this one. */
function openingOf(text: string): string | undefined {
  const [, first, second] = FIRST_KEYS.exec(text.slice(0, MAX_OPENING_LENGTH)) ?? [];
  if (first === undefined) return undefined;
  const space = String.raw`\s{0,200}`;
  const rest = second === undefined ? '' : `${space}${SCALAR}${space},${space}${second}`;
  return String.raw`\{${space}${first}${space}:${rest}`;
}

/** The part of a long text that is being looked at. It moves forward only. */
class TextWindow {
  text = '';
  /** The line on which `text` begins. */
  line = 1;
  readonly #chunks: AsyncIterator<string>;

  constructor(chunks: AsyncIterable<string>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Doubles the window, so that scanning it again from the start stays linear. False at the end. */
  async grow(): Promise<boolean> {
    const before = this.text.length;
    while (this.text.length <= before * 2) {
      const next = await this.#chunks.next();
      if (next.done) break;
      this.text += next.value;
    }
    return this.text.length > before;
  }

  take(length: number): string {
    const taken = this.text.slice(0, length);
    for (let at = taken.indexOf('\n'); at !== -1; at = taken.indexOf('\n', at + 1)) this.line += 1;
    this.text = this.text.slice(length);
    return taken;
  }

  /** Moves to the next match, which may be up to `maxLength` characters long. False if there is none. */
  async seek(pattern: RegExp, maxLength: number): Promise<boolean> {
    for (;;) {
      const at = this.text.search(pattern);
      this.take(at === -1 ? Math.max(0, this.text.length - maxLength) : at);
      if (at !== -1) return true;
      if (!(await this.grow())) return false;
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
