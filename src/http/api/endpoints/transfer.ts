import {
  exportOptionsSchema,
  exportReportSchema,
  importOptionsSchema,
  importReportSchema,
} from '../../../formats/schemas.js';
import { documentSchema } from '../../../memory/records/document.js';
import { nameSchema } from '../../../memory/records/episode.js';
import { pageSchema } from '../../../memory/records/memory.js';
import { consolidationReportSchema } from '../../../memory/reports/status.js';
import { usageSchema } from '../../../models/usage/usage.js';
import type { ExtractionMethods } from '../../../store/methods/extraction-methods.js';
import type { TransferMethods } from '../../../store/methods/transfer-methods.js';
import { pageOptionsSchema } from '../../../store/schemas/browsing-schemas.js';
import {
  applyExtractionOptionsSchema,
  extractionPromptSchema,
  extractionReplySchema,
  usageOptionsSchema,
} from '../../../store/schemas/extraction-schemas.js';
import type { EndpointsFor } from '../endpoint.js';

export const transferEndpoints: EndpointsFor<TransferMethods & ExtractionMethods> = {
  import: {
    route: 'POST /import',
    access: 'write',
    tag: 'Maintain',
    summary: 'Add the history in a file or a ZIP, or a version of a document',
    options: importOptionsSchema.extend({ name: nameSchema.optional().describe("The file's name.") }),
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
  },
  usage: {
    route: 'GET /usage',
    access: 'read',
    tag: 'Maintain',
    summary: 'Count language-model calls and tokens',
    options: usageOptionsSchema,
    result: usageSchema,
  },
};
