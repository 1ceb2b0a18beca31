import { open } from 'node:fs/promises';
import { limits } from '../memory/limits.js';
import type { Metadata } from '../memory/records/episode.js';
import { parseInstant } from '../memory/time.js';
import { fitMetadata } from './fit-metadata.js';
import { fitName } from './fit-name.js';
import { importLimits } from './limits.js';
import { readClaudeCodeLine } from './readers/claude-code-line.js';
import type { Entry } from './readers/format.js';
import { fromHandle } from './sources/spool.js';

/** Ready for `add`, under the id and conversation that `import` would give it. */
export interface TranscriptMessage {
  conversation: string | undefined;
  id: string | undefined;
  role: Entry['role'];
  content: string;
  at: string | undefined;
  metadata: Metadata;
}

export interface TranscriptPage {
  messages: TranscriptMessage[];
  /** The byte at which to go on: just after the last finished line. */
  cursor: number;
  /** Lines that were not JSON, or were too long. */
  damaged: number;
}

const NEWLINE = 0x0a;

/**
 * Reads the dialogue that a live Claude Code transcript has gained since `cursor`. An unfinished last line
 * is left for the next call. A file that has become shorter than the cursor is read from its start.
 */
export async function readClaudeCodeTranscript(path: string, cursor = 0): Promise<TranscriptPage> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const page: TranscriptPage = { messages: [], cursor: cursor > size ? 0 : cursor, damaged: 0 };
    const seen = new Set<string | undefined>();
    for await (const line of finishedLines(fromHandle(file, size).open(page.cursor))) {
      page.cursor += line.bytes;
      const message = readLine(line.text);
      if (message === 'damaged') page.damaged += 1;
      else if (message && (message.id === undefined || !seen.has(message.id))) {
        seen.add(message.id);
        page.messages.push(message);
      }
    }
    return page;
  } finally {
    await file.close();
  }
}

async function* finishedLines(
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<{ bytes: number; text: string | undefined }> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1;
      const piece = chunk.subarray(start, end || chunk.length);
      start += piece.length;
      bytes += piece.length;
      if (bytes <= importLimits.record) pieces.push(piece);
      if (end === 0) continue;
      yield { bytes, text: bytes <= importLimits.record ? Buffer.concat(pieces).toString() : undefined };
      [pieces, bytes] = [[], 0];
    }
  }
}

function readLine(text: string | undefined): TranscriptMessage | 'damaged' | undefined {
  if (text === undefined) return 'damaged';
  if (text.trim() === '') return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    return 'damaged';
  }
  const item = readClaudeCodeLine(value, '');
  if (item.type !== 'entry') return undefined;
  if (item.text.length > limits.message) return 'damaged';
  const { conversation, id, role, text: content } = item;
  const at = typeof item.at === 'string' && parseInstant(item.at) ? item.at : undefined;
  const metadata = fitMetadata({ source: 'claude-code' }, item.metadata);
  return { conversation, id: id && fitName(id), role, content, at, metadata };
}
