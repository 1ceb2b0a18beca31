import { SedimentError } from '../memory/errors.js';
import { isExportHeader } from './export/export-format.js';
import { fields } from './messages/fields.js';
import { chatgpt } from './readers/chatgpt.js';
import { claudeAi } from './readers/claude-ai.js';
import { claudeCode } from './readers/claude-code.js';
import { codex } from './readers/codex.js';
import { csv, NEEDED_COLUMNS } from './readers/csv.js';
import { discord } from './readers/discord.js';
import { html, pdf, plainText } from './readers/documents.js';
import type { Format } from './readers/format.js';
import { geminiCli } from './readers/gemini-cli.js';
import { librechat } from './readers/librechat.js';
import { isNote, markdown } from './readers/markdown.js';
import { mcpMemory } from './readers/mcp-memory.js';
import { mem0 } from './readers/mem0.js';
import { messages } from './readers/messages.js';
import { messenger } from './readers/messenger.js';
import { openWebui } from './readers/open-webui.js';
import { slack } from './readers/slack.js';
import { telegram } from './readers/telegram.js';
import { whatsapp } from './readers/whatsapp.js';
import { conventionOf } from './rules/rule-files.js';
import type { FormatName } from './schemas.js';
import { firstBytes } from './sources/source.js';
import { type JsonRecord, looksLikeJson, readJsonRecords } from './text/json-records.js';
import { TOO_DEEP, TOO_MANY } from './text/json-scan.js';
import { TOO_LONG } from './text/lines.js';
import { isBinary, type TextFile } from './text/text-file.js';

/** In the order in which they are tried, the most specific first. */
const FORMATS = [
  chatgpt,
  claudeAi,
  codex,
  geminiCli,
  claudeCode,
  mcpMemory,
  mem0,
  librechat,
  openWebui,
  telegram,
  slack,
  discord,
  messenger,
  messages,
  whatsapp,
  csv,
  markdown,
];
const NOTE_FORMATS = [mem0, markdown];
/** Used only on request, because they would accept any text, including a chat in an unknown format. */
const DOCUMENT_FORMATS = [html, markdown, plainText, pdf];

/** A transcript may open with many records that could be of any format. */
const RECORDS_TRIED = 200;

/** Files that can't be imported as they are, and the advice that completes "It looks like …". */
const LOOKALIKES: [RegExp, string][] = [
  [
    /^\s*# Memory of .*\n\s*Exported on \d{4}-\d\d-\d\d\./,
    "Sediment's Markdown export, whose past values would become current. Import the JSONL export",
  ],
  [
    /^\s*<(?:!doctype html|html)/i,
    'a web page. To keep it as a document, set --document NAME. Export a chat as JSON, or from a ChatGPT export import the ZIP',
  ],
  [/^SQLite format 3/, 'a SQLite database. Open a Sediment store with --db, or import its export'],
  [/^\s*<\?xml/, 'XML. Save a spreadsheet as CSV'],
];

/** Detects a file's format from its content, or throws `unknown_format` with a description of what it found. */
export async function detectFormat(
  file: TextFile,
  named?: FormatName,
): Promise<Format | 'sediment' | 'agents'> {
  // These two have their own import code, and no `Format`.
  if (named === 'sediment' || named === 'agents') return named;
  const chosen = [...FORMATS, ...DOCUMENT_FORMATS].find(({ name }) => name === named);
  if (chosen) return chosen;
  if (!file.source.found && (await isPdf(file))) return pdf;
  if (conventionOf(file.source.name)) return 'agents';
  const { head } = file;
  if (head.trim() === '') throw new SedimentError('unknown_format', 'It is empty.');
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(head))?.[1];
  if (lookalike || isBinary(head)) throw looksLike(lookalike ?? 'binary data, not text');

  // A note may begin with a bracket (a link or a task) or a pasted chat, so its extension takes precedence.
  const note = isNote(file.source.name) && !/^\s*(?:\[\s*)?\{\s*"/.test(head);
  if (!note && looksLikeJson(head)) return detectJson(file);
  const format = (note ? NOTE_FORMATS : FORMATS).find((each) => each.matchesText?.(file));
  if (format) return format;
  const firstLine = head.trimStart().split('\n', 1)[0] ?? '';
  throw looksLike(
    /^[^,;\t]{0,40}(?:[,;\t](?! )[^,;\t]{0,40})+$/.test(firstLine)
      ? `a table, but not one of messages. ${NEEDED_COLUMNS.slice(0, -1)}`
      : 'plain text. To keep it as a document, set --document NAME',
  );
}

/** `detectFormat` for a file that is imported as a document. */
export async function detectDocumentFormat(file: TextFile, named?: FormatName): Promise<Format> {
  if (named) {
    const format = DOCUMENT_FORMATS.find(({ name }) => name === named);
    if (format) return format;
    const names = DOCUMENT_FORMATS.map(({ name }) => name).join(', ');
    throw new SedimentError('invalid_input', `format: a document's is one of ${names}.`);
  }
  if (await isPdf(file)) return pdf;
  if (file.head.trim() === '') throw new SedimentError('unknown_format', 'It is empty.');
  if (isBinary(file.head))
    throw looksLike('binary data. A document is a PDF, a web page, Markdown or plain text');
  if (isNote(file.source.name)) return markdown;
  return DOCUMENT_FORMATS.find((format) => format.matchesText?.(file)) ?? plainText;
}

/** Checks the raw bytes, since a PDF's binary content can mislead the detection of its encoding. */
async function isPdf({ source }: TextFile): Promise<boolean> {
  return /^\s*%PDF-/.test((await firstBytes(source)).toString('utf8', 0, 100));
}

async function detectJson(file: TextFile): Promise<Format | 'sediment'> {
  let first: JsonRecord | undefined;
  let damaged: JsonRecord | undefined;
  let tried = 0;
  for await (const record of readJsonRecords(file)) {
    if (isExportHeader(record.value)) return 'sediment';
    const format = FORMATS.find((each) => each.matchesRecord?.(record.value));
    if (format) return format;
    if (record.problem === undefined) first ??= record;
    else damaged ??= record;
    if (++tried === RECORDS_TRIED) break;
  }
  const overLimit = [TOO_LONG, TOO_DEEP, TOO_MANY].includes(damaged?.problem ?? '');
  if (damaged && (!first || overLimit)) {
    const code = overLimit ? 'limit_exceeded' : 'invalid_input';
    throw new SedimentError(code, `It looks like JSON, but at ${damaged.where} ${damaged.problem}.`);
  }
  throw looksLike(first ? describeJson(first.value) : 'an empty JSON list');
}

function describeJson(value: unknown): string {
  const record = fields(value);
  const keys = Object.keys(record);
  if (/"https:\/\/(?:[\w.]+\.)?claude\.(?:ai|com)\/[^"]*(?:export|download)/.test(JSON.stringify(value))) {
    return 'the manifest of a Claude.ai export. Download the ZIPs that it links to (each link works once), and import those';
  }
  if (record.type === 'thread.started') {
    return 'the output of `codex exec --json`, which lacks your prompts. Import ~/.codex/sessions';
  }
  const shown = keys.slice(0, 8).map((key) => JSON.stringify(key.slice(0, 30)));
  const shape = keys.length > 0 ? `JSON with the keys ${shown.join(', ')}` : 'JSON';
  return `${shape}, but not a known export. A message needs a role and content`;
}

function looksLike(description: string): SedimentError {
  return new SedimentError('unknown_format', `It looks like ${description}.`);
}
