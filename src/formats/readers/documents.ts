import { buffer } from 'node:stream/consumers';
import { SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { documentLimits, formatMib } from '../limits.js';
import { asQuoted } from '../messages/authorship.js';
import { numbering, stableId } from '../names.js';
import type { Source } from '../sources/source.js';
import { convertToText, MARKED_HEADING } from '../text/convert.js';
import { allLines } from '../text/lines.js';
import {
  cleanWhole,
  type Outline,
  type Section,
  splitSections,
  underHeadings,
  unwrap,
} from '../text/sections.js';
import type { TextFile } from '../text/text-file.js';
import { type Format, type ImportEntry, type ImportItem, type ReadOptions, warning } from './format.js';

const PAGES_NAMED = 10;

/** The start of an HTML page, or of a fragment such as an editor saves. */
const OPENING_TAG =
  /^\s*<(?:!doctype html|\?xml[^<]*<(?:!doctype )?html|(?:html|head|body|meta|main|article|section|div|p|h[1-6]|[ou]l|table)[\s>])/i;

export const plainText: Format = {
  name: 'text',
  description: 'plain text',
  async *read(file, options) {
    const { sections, remarks } = await sectionsOf(file.chunks(), { isWrapped: true });
    yield* remarks;
    yield* sectionEntries(file, options, sections, { isOwn: true });
  },
};

export const html: Format = {
  name: 'html',
  description: 'a web page',
  matchesText: ({ head, source }) => /\.x?html?$/i.test(source.name) || OPENING_TAG.test(head),
  async *read(file, options) {
    const markup = (await allLines(file.chunks())).join('\n');
    const converted = await convertToText({ html: markup }, options.signal);
    const { sections, remarks } = await sectionsOf([converted], { isWrapped: false });
    yield* remarks;
    yield* sectionEntries(file, options, sections);
  },
};

export const pdf: Format = {
  name: 'pdf',
  description: 'a PDF',
  async *read(file, options) {
    const bytes = await buffer(requireDocumentSize(file.source).open());
    const converted = await convertToText({ pdf: new Uint8Array(bytes) }, options.signal);
    const { sections, remarks, outline } = await sectionsOf([converted], { isWrapped: true });
    if (sections.length === 0)
      throw new SedimentError(
        'unknown_format',
        'It is a PDF with no text. If it is a scan, run OCR on it first.',
      );

    const read = new Set(sections.map(({ headings }) => headings[0]));
    const blank = [...outline.headings.values()].flatMap(({ title }) => (read.has(title) ? [] : title));
    const named = blank.slice(0, PAGES_NAMED).join(', ') + (blank.length > PAGES_NAMED ? ' and more' : '');
    if (blank.length > 0) yield warning(`Some pages have no text, and may be scans: ${named}.`);
    yield* remarks;
    const pages = sections.map((section) => ({
      ...section,
      headings: [],
      page: Number(section.headings[0]),
    }));
    yield* sectionEntries(file, options, pages);
  },
};

export function requireDocumentSize(source: Source): Source {
  if (source.size <= documentLimits.bytes) return source;
  throw new SedimentError(
    'limit_exceeded',
    `A document may take ${formatMib(documentLimits.bytes)}. Split it.`,
  );
}

/** Splits plain text, with marked headings, into sections. `isWrapped` means that lines may break in mid-sentence. */
async function sectionsOf(
  chunks: Iterable<string> | AsyncIterable<string>,
  { isWrapped }: { isWrapped: boolean },
): Promise<{ sections: Section[]; remarks: ImportItem[]; outline: Outline }> {
  const { kept, remarks } = cleanWhole((await allLines(chunks)).map((line) => line.trimEnd()));
  const outline: Outline = { lines: [...kept], headings: new Map(), starts: new Set(kept.keys()) };
  let start = 0;
  for (const [index, line] of [...kept, ''].entries()) {
    const [, level, words] = MARKED_HEADING.exec(line) ?? [];
    if (line !== '' && words === undefined) continue;
    if (isWrapped) unwrap(outline.lines, start, kept.slice(start, index));
    start = index + 1;
    if (words === undefined) continue;
    const title = words.trim().slice(0, limits.name).toWellFormed();
    if (title === '') outline.lines[index] = '';
    else outline.headings.set(index, { level: Number(level), title });
  }
  return { sections: [...splitSections(outline)], remarks, outline };
}

/** A PDF or a web page is someone else's writing unless `me` says otherwise, so it is stored as quoted text. */
function* sectionEntries(
  { source }: TextFile,
  { document, me }: ReadOptions,
  sections: (Section & { page?: number })[],
  { isOwn = me !== undefined } = {},
): Generator<ImportEntry> {
  // A name without an extension belongs to a stream, and is no use as a title.
  const title = document ?? /([^\\/]+)\.\w+$/.exec(source.name.slice(-limits.name))?.[1];
  const { role, name } = asQuoted(undefined);
  const numbered = numbering();
  for (const { headings, text, firstLine, page } of sections) {
    yield {
      type: 'entry',
      where: page ? `page ${page}` : `line ${firstLine}`,
      conversation: `note:${source.path ?? cleanText(title ?? source.name)}`,
      id: numbered(stableId(...headings, text)),
      ...(isOwn ? { role: 'user', origin: 'import' } : { role, name }),
      text: underHeadings(title === undefined ? headings : [title, ...headings], text),
      at: source.modifiedAt?.toISOString(),
      metadata: {
        ...(title !== undefined && { title }),
        ...(headings.length > 0 && { heading: headings.join(' > ') }),
        ...(page && { page }),
      },
    };
  }
}
