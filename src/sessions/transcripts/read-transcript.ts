import { open } from 'node:fs/promises';
import { fingerprintOf } from '../../formats/import/identify.js';
import { importLimits } from '../../formats/limits.js';
import { type Fields, parseFields } from '../../formats/messages/fields.js';
import { fitName, numbering } from '../../formats/names.js';
import { codex } from '../../formats/readers/codex.js';
import type { ImportEntry } from '../../formats/readers/format.js';
import { fromHandle } from '../../formats/sources/source.js';
import { limits } from '../../memory/limits.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { parseInstant } from '../../memory/time.js';
import type { TranscriptMessage, TranscriptPage } from '../transcript.js';
import { ClaudeCodeLog } from './claude-code-log.js';
import { CodexLog } from './codex-log.js';

interface Line {
  offset: number;
  /** Undefined if the line is damaged. */
  record: Fields | undefined;
}

const NEWLINE = 0x0a;

/**
 * Reads a live Claude Code or Codex transcript from the byte at `cursor`. The next read starts at the last prompt,
 * since its turn may not be over. A file that has become shorter than the cursor is read from its start.
 */
export async function readTranscript(path: string, cursor = 0): Promise<TranscriptPage> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const linesFrom = (offset: number): AsyncGenerator<Line> =>
      finishedLines(fromHandle(file, size).open(offset), offset);
    const start = cursor > size ? 0 : cursor;
    const header = await firstRecord(linesFrom(0));
    const log = codex.matchesRecord?.(header) ? new CodexLog(header) : new ClaudeCodeLog();
    const damaged: number[] = [];
    for await (const { offset, record } of linesFrom(start)) {
      if (record) log.read(record, offset);
      else damaged.push(offset);
    }

    const { client, isHeadless } = log;
    const page: TranscriptPage = { client, isHeadless, events: [], cursor: start, damaged };
    const numbered = numbering();
    const seen = new Set<string>();
    for (const { offset, event } of log.finish().sort((a, b) => a.offset - b.offset)) {
      if (event.type !== 'entry') page.events.push(event);
      else if (event.text.length > limits.message) damaged.push(offset);
      else {
        const message = toMessage(event, numbered);
        if (seen.has(message.id)) continue;
        seen.add(message.id);
        page.events.push(message);
        page.conversation = event.conversation ?? page.conversation;
        if (message.role === 'user') page.cursor = offset;
      }
    }
    return page;
  } finally {
    await file.close();
  }
}

function toMessage(entry: ImportEntry, numbered: (key: string) => string): TranscriptMessage {
  const { id, role, name, text, metadata } = entry;
  const instant = typeof entry.at === 'string' ? parseInstant(entry.at) : undefined;
  return {
    type: 'message',
    id: id ? fitName(id) : numbered(fingerprintOf({ ...entry, text: cleanText(text) }, instant?.ms)),
    role,
    name,
    text,
    at: instant && String(entry.at),
    metadata,
  };
}

async function firstRecord(lines: AsyncIterable<Line>): Promise<Fields> {
  for await (const { record } of lines) if (record) return record;
  return {};
}

/** An unfinished last line is left for the next read. */
async function* finishedLines(chunks: AsyncIterable<Buffer>, from: number): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let [offset, bytes] = [from, 0];
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1;
      const piece = chunk.subarray(start, end || chunk.length);
      start += piece.length;
      bytes += piece.length;
      if (bytes <= importLimits.record) pieces.push(piece);
      if (end === 0) continue;
      const text = bytes <= importLimits.record ? Buffer.concat(pieces).toString().trim() : undefined;
      if (text !== '') yield { offset, record: text === undefined ? undefined : parseFields(text) };
      [pieces, offset, bytes] = [[], offset + bytes, 0];
    }
  }
}
