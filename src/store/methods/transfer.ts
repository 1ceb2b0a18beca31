import { z } from 'zod';
import type { ExportDestination } from '../../formats/export/export-subject.js';
import {
  type ExportOptions,
  type ExportReport,
  exportOptionsSchema,
  exportReportSchema,
  type ImportOptions,
  type ImportReport,
  importOptionsSchema,
  importReportSchema,
} from '../../formats/schemas.js';
import type { ImportInput } from '../../formats/sources/inputs.js';
import { limits } from '../../memory/limits.js';
import { type DocumentSummary, documentSchema, nameSchema } from '../../memory/records/episode.js';
import { type Page, pageSchema } from '../../memory/records/memory.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { type ConsolidationReport, consolidationReportSchema } from '../../memory/reports/status.js';
import { type Usage, usageSchema } from '../../models/usage.js';
import type { MethodsOf } from './method.js';
import { type PageOptions, pageOptionsSchema } from './reading.js';

const extractionPromptSchema = z.object({
  episodeIds: z.array(z.string()).describe('The messages that it shows. Hand them back with the reply.'),
  system: z.string(),
  user: z.string(),
  schema: z
    .record(z.string(), z.unknown())
    .describe('A JSON Schema for the reply, which strict modes accept.'),
});
export type ExtractionPrompt = z.infer<typeof extractionPromptSchema>;

const extractionReplySchema = z
  .union([z.string().max(limits.message), z.looseObject({})], {
    error: "must be an object, or a model's text",
  })
  .describe(
    "An object with new_facts, updated_facts, new_rules and confirmations, or a model's text that holds one.",
  );

const applyExtractionOptionsSchema = z.strictObject({
  episodeIds: z
    .array(nameSchema)
    .min(1)
    .max(limits.page)
    .optional()
    .describe(
      'The messages that the writer read. They leave the queue. By default, those behind its accepted items.',
    ),
});
export type ApplyExtractionOptions = z.input<typeof applyExtractionOptionsSchema>;

const usageOptionsSchema = z.strictObject({
  days: z.int().min(1).max(3_660).default(30).describe('How many UTC days to count, today included.'),
});
export type UsageOptions = z.input<typeof usageOptionsSchema>;

export interface TransferMethods {
  /**
   * Imports history from files, folders, ZIPs or streams, detecting each format from its content. The messages are
   * searchable at once, and `consolidate` turns them into memories. Importing again adds only what is new, and never
   * what was erased.
   *
   * @example
   * await memory.import('travel-policy.pdf', { document: 'travel' }); // replaces the earlier version
   */
  import(input: ImportInput | ImportInput[], options?: ImportOptions & LongRunning): Promise<ImportReport>;
  /**
   * Lists the documents in the visible scopes, by name.
   *
   * @example
   * const { items } = await memory.documents(); // [{ name: 'travel', sections: 12, … }]
   */
  documents(options?: PageOptions): Promise<Page<DocumentSummary>>;
  /**
   * Writes the whole subject to a file or a stream: as JSONL that `import` restores, or as Markdown.
   *
   * @example
   * await memory.export('maya.jsonl');
   */
  export(destination: ExportDestination, options?: ExportOptions & LongRunning): Promise<ExportReport>;
  /** The prompt for the next batch of unread messages, to run on your own model. Null if there are none. */
  extractionPrompt(): Promise<ExtractionPrompt | null>;
  /** Checks and decides an extraction that was written elsewhere, as if the store's own model had replied so. */
  applyExtraction(
    reply: string | object,
    options?: ApplyExtractionOptions & LongRunning,
  ): Promise<ConsolidationReport>;
  /** This subject's language-model calls and tokens, by day, model and purpose. */
  usage(options?: UsageOptions): Promise<Usage>;
}

export const transferMethods = {
  import: {
    route: 'POST /import',
    access: 'write',
    tag: 'Maintain',
    summary: 'Add the history in a file or a ZIP, or a version of a document',
    options: importOptionsSchema,
    result: importReportSchema,
    words: 'stored',
    long: true,
    file: 'upload',
  },
  documents: {
    route: 'GET /documents',
    access: 'read',
    tag: 'Browse',
    summary: 'List the documents, by name',
    options: pageOptionsSchema,
    result: pageSchema(documentSchema),
  },
  export: {
    route: 'GET /export',
    access: 'read',
    tag: 'Maintain',
    summary: 'Download the whole subject',
    options: exportOptionsSchema,
    result: exportReportSchema,
    long: true,
    file: 'download',
  },
  extractionPrompt: {
    route: 'GET /extraction',
    access: 'read',
    tag: 'Write',
    summary: 'Get the prompt for the next unread messages, to run on a model of your own',
    result: extractionPromptSchema.nullable(),
  },
  applyExtraction: {
    route: 'POST /extraction',
    access: 'write',
    tag: 'Write',
    summary: 'Check and decide an extraction that was written elsewhere',
    arguments: { reply: extractionReplySchema },
    options: applyExtractionOptionsSchema,
    result: consolidationReportSchema,
    long: true,
    // Its candidates count as the speaker's own statements, which an agent may not make.
    personOnly: 'hand in an extraction',
  },
  usage: {
    route: 'GET /usage',
    access: 'read',
    tag: 'Maintain',
    summary: 'Count language-model calls and tokens',
    options: usageOptionsSchema,
    result: usageSchema,
  },
} satisfies MethodsOf<TransferMethods>;
