import { z } from 'zod';
import { errorCodes, SedimentError } from '../memory/errors.js';
import { documentNameSchema, metadataSchema, nameSchema } from '../memory/records/episode.js';

export const formatNames = [
  'sediment',
  'chatgpt',
  'claude-ai',
  'claude-code',
  'codex',
  'gemini-cli',
  'mcp-memory',
  'mem0',
  'librechat',
  'open-webui',
  'telegram',
  'slack',
  'discord',
  'messenger',
  'messages',
  'whatsapp',
  'csv',
  'markdown',
  'pdf',
  'html',
  'text',
  'agents',
] as const;
export type FormatName = (typeof formatNames)[number];

export const dateOrders = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof dateOrders)[number];

function isTimeZone(timeZone: string): boolean {
  if (/^[+-](0\d|1[0-4]):[0-5]\d$/.test(timeZone)) return true;
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const importOptionsSchema = z.strictObject({
  format: z.enum(formatNames).optional().describe('By default it is told from the content.'),
  dryRun: z.boolean().optional().describe('Count what would be added, and write nothing.'),
  document: documentNameSchema
    .optional()
    .describe('Stores one PDF, web page, note or text under this name, in place of its earlier version.'),
  conversation: nameSchema.optional().describe('The conversation of messages whose file names none.'),
  metadata: metadataSchema.optional().describe('Added to every episode.'),
  me: nameSchema.optional().describe('The participant of a chat, or the user id of a dump, who is the user.'),
  dateOrder: z.enum(dateOrders).optional().describe('How to read a date such as 03/04/2026.'),
  timeZone: z
    .string()
    .refine(isTimeZone, 'must be a zone such as Europe/Lisbon, or an offset such as +09:00')
    .optional()
    .describe('Where times without an offset of their own were said. UTC by default.'),
  headless: z
    .boolean()
    .optional()
    .describe('Learn from headless runs of coding agents too, such as `claude -p`.'),
  encoding: z.string().max(40).optional().describe('By default it is told from the bytes.'),
});
export type ImportOptions = z.infer<typeof importOptionsSchema>;

/** Refuses what can't be one version of one document. A client checks it too, since it sends each input alone. */
export function requireOneDocument({ document, conversation }: ImportOptions, inputs: unknown[]): void {
  if (document === undefined) return;
  if (inputs.length > 1)
    throw new SedimentError('invalid_input', 'document: names one file. Import each under its own name.');
  if (conversation !== undefined)
    throw new SedimentError('invalid_input', 'options: give document or conversation, not both.');
}

const count = z.number().int().nonnegative();

export const importReportSchema = z.object({
  dryRun: z.boolean(),
  added: count.describe('New episodes, edited ones included.'),
  removed: count.describe("Sections of a document's earlier version that are no longer recalled."),
  skipped: count,
  reasons: z.record(z.string(), count).describe('The skipped records, by reason.'),
  memories: count.describe('Ready-made memories that were staged or restored.'),
  files: z.array(z.object({ name: z.string(), format: z.enum(formatNames), added: count, skipped: count })),
  problems: z
    .array(z.object({ file: z.string(), where: z.string(), message: z.string() }))
    .describe('The first hundred damaged records.'),
  warnings: z.array(z.object({ file: z.string(), message: z.string() })),
  failed: z
    .array(z.object({ file: z.string(), code: z.enum(errorCodes), message: z.string() }))
    .describe('Files that could not be imported, while others could.'),
  expectedTokens: count
    .nullable()
    .describe('Roughly what a language model will read to consolidate the new episodes; null without one.'),
});
export type ImportReport = z.infer<typeof importReportSchema>;

export const exportFormats = ['jsonl', 'markdown', 'agents'] as const;

export const exportOptionsSchema = z.strictObject({
  format: z
    .enum(exportFormats)
    .optional()
    .describe(
      "`jsonl`, the default, can be imported again. `markdown` is for people to read, and `agents` is one scope's rules and lessons, for an AGENTS.md.",
    ),
});
export type ExportOptions = z.infer<typeof exportOptionsSchema>;

/** Refuses what an export can't be written to. */
export function requireDestination(destination: unknown): void {
  const isStream = destination instanceof WritableStream || typeof Object(destination).write === 'function';
  if (!isStream && (typeof destination !== 'string' || destination === ''))
    throw new SedimentError('invalid_input', "destination: must be a file's path or a writable stream.");
}

/** The format of an export whose options name none. */
export function defaultExportFormat(destination: unknown): 'markdown' | 'jsonl' {
  return typeof destination === 'string' && /\.(?:md|markdown)$/i.test(destination) ? 'markdown' : 'jsonl';
}

export const exportReportSchema = z.object({
  format: z.enum(exportFormats),
  records: count,
  episodes: count,
  memories: count,
  bytes: count,
});
export type ExportReport = z.infer<typeof exportReportSchema>;
