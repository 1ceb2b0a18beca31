import { SedimentError } from '../../memory/errors.js';
import { DOCUMENT_PREFIX, SECTION_PREFIX } from '../../memory/records/episode.js';
import { digest, numbering } from '../digest.js';
import { documentLimits } from '../limits.js';
import type { Identified } from './identify.js';

/**
 * Reads a version of a document whole, so that a fault in it leaves the earlier one standing. A section is known by
 * its words, and so is the same one wherever it moves to.
 */
export async function readDocument(
  entries: AsyncIterable<Identified>,
  { name, scope }: { name: string; scope: string },
): Promise<Identified[]> {
  const numbered = numbering();
  const sections: Identified[] = [];
  for await (const entry of entries) {
    const id = numbered(SECTION_PREFIX + digest(scope, entry.role, entry.name, entry.text));
    if (sections.push({ ...entry, conversation: DOCUMENT_PREFIX + name, id }) > documentLimits.sections) {
      const most = documentLimits.sections.toLocaleString('en');
      throw new SedimentError('limit_exceeded', `A document may have ${most} sections. Split it.`);
    }
  }
  return sections;
}
