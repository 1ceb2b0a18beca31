import { z } from 'zod';

/*
 * A document is the episodes of one conversation and scope, one for each section. So whatever searches, exports or
 * erases episodes does so for documents too.
 */
export const DOCUMENT_PREFIX = 'document:';
/** Begins a section's external id, which tells it from a chat that happens to be named like a document. */
export const SECTION_PREFIX = 'section:';

/** It leaves room for the prefix in a conversation's name. */
export const LONGEST_DOCUMENT_NAME = 200;

export const documentPlaceSchema = z.object({
  name: z.string(),
  heading: z.string().nullable().describe('The headings above the words, joined by " > ".'),
  page: z.number().int().nullable().describe('In a PDF, counted from 1.'),
});
export type DocumentPlace = z.infer<typeof documentPlaceSchema>;

export const documentSchema = z.object({
  name: z.string(),
  scope: z.string(),
  sections: z.number().int(),
  updatedAt: z.string().describe('When an import last changed its text.'),
});
export type DocumentSummary = z.infer<typeof documentSchema>;

/** The field that says where a stored episode stands, if it is a section of a document. `metadata` is JSON. */
export function documentFieldOf(episode: {
  conversation: string;
  externalId: string | null;
  metadata: string;
}): { document?: DocumentPlace } {
  const { conversation, externalId, metadata } = episode;
  if (!conversation.startsWith(DOCUMENT_PREFIX) || !externalId?.startsWith(SECTION_PREFIX)) return {};
  const { heading, page } = JSON.parse(metadata);
  return {
    document: {
      name: conversation.slice(DOCUMENT_PREFIX.length),
      heading: typeof heading === 'string' ? heading : null,
      page: Number.isSafeInteger(page) ? page : null,
    },
  };
}

/** As in `document "travel", page 3`. */
export function describePlace({ name, heading, page }: DocumentPlace): string {
  return [`document "${name}"`, heading, page && `page ${page}`].filter(Boolean).join(', ');
}
