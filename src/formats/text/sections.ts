import { isHardWrap } from '../../english/prose.js';
import { limits } from '../../memory/limits.js';
import { cleanText, nothingRemoved, removalNotices } from '../../memory/text/clean-text.js';
import { UNCLOSED_SPAN } from '../messages/read-message.js';
import { type ImportItem, skip, warning } from '../readers/format.js';
import { eachBlock } from './markdown.js';

/**
 * `inPlace` searches for each line's original position, and never finds a line that cleaning changed. To keep the time
 * linear, it stops searching after this many passes over a note.
 */
const MAX_SEARCH_PASSES = 20;

/**
 * Blanks the lines of Markdown that are code, a comment or private, and so keeps the other lines' numbers. `remarks` say
 * what was left out.
 */
export function proseOf(lines: string[]): { prose: string[]; remarks: ImportItem[] } {
  const prose = lines.map((line) => line.trimEnd());
  let omitted = 0;
  eachBlock(lines, { html: true }, ({ type, start, end, content }) => {
    if (type !== 'fence' && !(type === 'html_block' && content.trimStart().startsWith('<!--'))) return;
    const closer = type === 'fence' ? -1 : content.indexOf('-->');
    prose.fill('', start, end);
    if (closer !== -1) prose[end - 1] = content.slice(closer + '-->'.length).trim();
    omitted += 1;
  });

  const { kept, remarks } = cleanWhole(prose);
  return { prose: inPlace(kept, prose), remarks: [skip('code or comment', omitted), ...remarks] };
}

/** A private span may cover several sections, so a text is cleaned whole, before it is split. */
export function cleanWhole(lines: string[]): { kept: string[]; remarks: ImportItem[] } {
  const removed = nothingRemoved();
  // The full stop keeps the opening blank lines from being trimmed.
  const kept = cleanText(`.\n${lines.join('\n')}`, removed)
    .split('\n')
    .slice(1);
  const notices = [...removalNotices(removed), ...(removed.unclosed > 0 ? [`${UNCLOSED_SPAN}.`] : [])];
  return { kept, remarks: notices.map((notice) => warning(notice)) };
}

/** Moves the lines that cleaning kept back to their original positions, so that line numbers stay right. */
function inPlace(kept: string[], lines: string[]): string[] {
  const placed: string[] = [];
  // How many lines cleaning removed. No line has moved further than this, which bounds the search for it.
  let slack = lines.length - kept.length;
  let searched = 0;
  for (const line of kept) {
    const maxMove = line === '' || searched > MAX_SEARCH_PASSES * lines.length ? 0 : Math.max(0, slack);
    let moved = 0;
    while (moved <= maxMove && lines[placed.length + moved] !== line) moved += 1;
    searched += moved;
    if (moved <= maxMove) for (slack -= moved; moved > 0; moved -= 1) placed.push('');
    placed.push(line);
  }
  return placed;
}

/** The prose under one heading, or a part of it. Lines count from 1. */
export interface Section {
  headings: string[];
  firstLine: number;
  lastLine: number;
  text: string;
}

export interface Heading {
  level: number;
  title: string;
}

/** The lines of a note, with each wrapped sentence joined onto the line where it began. */
export interface Outline {
  /** Undefined for a line that was joined to the one above. */
  lines: (string | undefined)[];
  /** By the index of their first line. */
  headings: Map<number, Heading>;
  /** The lines on which a top-level block or list item begins. */
  starts: Set<number>;
}

/** Past this length a section ends at the next paragraph or list item, so that a hit stays readable. */
const TARGET_SECTION_LENGTH = 2_000;

/** Past this length it ends at the next line, so that it can be stored. */
const MAX_SECTION_LENGTH = limits.message / 2;

/** Parses the lines that `proseOf` gives. */
export function outlineOf(prose: string[]): Outline {
  const outline: Outline = { lines: [...prose], headings: new Map(), starts: new Set() };
  eachBlock(prose, { html: false }, ({ type, start, end, depth, headingLevel, content, within }) => {
    if (depth === 0 || (type === 'list_item' && depth === 1)) outline.starts.add(start);
    if (type !== 'inline') return;
    // CommonMark reads any text above `---` as a heading, but a whole sentence there is more likely prose.
    const isUnderlinedProse =
      end - start > 1 || (!/^ *#/.test(prose[start] ?? '') && /\.$|.{100}/.test(content));
    if (within === 'heading' && depth === 1 && !isUnderlinedProse && content !== '')
      outline.headings.set(start, { level: headingLevel, title: content.slice(0, limits.name) });
    else if (within !== 'table') unwrap(outline.lines, start, content.split('\n'));
  });
  return outline;
}

/** Joins a paragraph's wrapped lines, in place. `words` are its lines without any list or quotation marks before them. */
export function unwrap(lines: Outline['lines'], start: number, words: string[]): void {
  let head = start;
  let above = lines[start] ?? '';
  for (let offset = 1; offset < words.length; offset += 1) {
    const line = lines[start + offset] ?? '';
    const next = (words[offset] ?? '').trim();
    const continues = isHardWrap(above, /^\s/.test(line) ? ` ${next}` : next, { isTyped: false });
    if (continues && (lines[head]?.length ?? 0) < MAX_SECTION_LENGTH / 2) {
      lines[head] += ` ${next}`;
      lines[start + offset] = undefined;
    } else head = start + offset;
    above = line;
  }
}

/** Splits a note at its headings. */
export function* splitSections({ lines, headings, starts }: Outline): Generator<Section> {
  const path: Heading[] = [];
  let section: Section | undefined;
  for (const [index, line] of lines.entries()) {
    const heading = headings.get(index);
    const longest = starts.has(index) ? TARGET_SECTION_LENGTH : MAX_SECTION_LENGTH;
    if (section && line !== undefined && (heading || section.text.length > longest)) {
      yield section;
      section = undefined;
    }
    if (heading) {
      while ((path.at(-1)?.level ?? 0) >= heading.level) path.pop();
      path.push(heading);
    } else if (line === undefined) {
      if (section?.lastLine === index) section.lastLine += 1;
    } else if (/[^\s*_=-]/.test(line)) {
      const gap = !section ? '' : section.lastLine === index ? '\n' : '\n\n';
      section ??= { headings: path.map(({ title }) => title), firstLine: index + 1, lastLine: 0, text: '' };
      section.text += gap + line;
      section.lastLine = index + 1;
    }
  }
  if (section) yield section;
}

/** A section often names its subject only in its headings, so search and extraction must see them too. */
export function underHeadings(headings: string[], text: string): string {
  return headings.length > 0 ? `# ${[...new Set(headings)].join(' > ')}\n\n${text}` : text;
}
