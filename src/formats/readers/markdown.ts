import { cleanText } from '../../memory/text/clean-text.js';
import type { Kind } from '../../memory/vocabulary.js';
import { digest, numbering } from '../digest.js';
import { asQuoted } from '../messages/authorship.js';
import { allLines } from '../text/lines.js';
import type { TextFile } from '../text/text-file.js';
import { type Entry, type Format, type Item, type ReadOptions, skip, warning } from './format.js';
import { listProperties, tagsOf, writerOf } from './note-properties.js';
import { type Fields, fields, label, scalars } from './shared/fields.js';
import { readFrontMatter } from './shared/front-matter.js';
import { proseOf } from './shared/prose-of.js';
import { relationEntry } from './shared/relation.js';
import {
  type Outline,
  outlineOf,
  type Section,
  splitSections,
  underHeadings,
} from './shared/split-sections.js';

// The two list forms of basic-memory. A category has two letters or more, which rules out task boxes.
const OBSERVATION = /^\s*[-*] \[(\p{L}[\p{L} _-]{1,30})\] (\S.*)$/u;
const RELATION = /^\s*[-*] ([a-z]+(?:_[a-z]+)*) \[\[([^[\]|]+)(?:\|[^[\]]*)?\]\]$/;
const TAG = /(?:^| )#(\p{L}[\p{L}\p{N}/_-]*)/gu;
const DATE = /(?<!\d)\d{4}-\d\d-\d\d(?!\d)/;
/** Names that any note might have. */
const GENERIC_NAME = /^(?:readme|index|notes?|untitled|memory|page)?[\s\d_.:T-]*$/i;
/** Stands in a section's id where the others have their headings, none of which has a line break. */
const FRONT_MATTER = '---\n';
const KINDS: Kind[] = ['preference', 'decision', 'constraint', 'lesson', 'event'];

export function isNote(fileName: string): boolean {
  return /\.(?:mdx?|markdown)(?:\.gz|\.zst)?$/i.test(fileName);
}

export const markdown: Format = {
  name: 'markdown',
  description: 'a Markdown note',
  matchesText({ head, source }) {
    // Scripts and logs have lines that look like headings, so a file that nobody named needs the extension.
    if (isNote(source.name) || source.found) return isNote(source.name);
    return /^\s*---[ \t]*\n[\w-]+:/.test(head) || /^#{1,6} \S/m.test(head.slice(0, 2_000));
  },
  async *read(file, options) {
    const lines = await allLines(file.chunks());
    const { properties, length, damaged } = readFrontMatter(lines);
    const inTemplates = file.source.found && /[\\/]_?templates?[\\/][^\\/]*$/i.test(file.source.name);
    if (inTemplates || properties.type === 'template') return yield skip('template');
    if (damaged) yield warning('Its front matter is not valid YAML, and was ignored.');
    const { prose, remarks } = proseOf(lines.fill('', 0, length));
    yield* remarks;
    yield* readNote(file, { properties, propertyLines: length, outline: outlineOf(prose) }, options);
  },
};

interface Note {
  properties: Fields;
  propertyLines: number;
  outline: Outline;
}

function* readNote({ source }: TextFile, note: Note, { me, document }: ReadOptions): Generator<Item> {
  const { properties, outline } = note;
  // A document is the same whatever its file is called.
  const stem = document ?? (source.name.split(/[\\/]/).at(-1) ?? '').replace(/\.\w+$/, '');
  const { title, names } = nameNote(note, stem, document !== undefined || isNote(source.name));
  const stated = ['date', 'modified', 'updated', 'created']
    .map((key) => label(properties[key]))
    .find(Boolean);
  const at = stated ?? DATE.exec(stem)?.[0];
  const about = scalars({
    title,
    type: label(properties.type) ?? label(fields(properties.metadata).type),
    tags: tagsOf(properties).join(', ') || undefined,
  });
  const { author, isClipping } = writerOf(properties, me);
  if (isClipping)
    yield warning("It is a clipping, so it can be searched, but is not taken for the user's words.");
  const { role, name } = asQuoted(undefined, author);
  const writer = isClipping ? { role, name } : ({ role: 'user', name: author, origin: 'import' } as const);
  // Only its path shows that a note is a later state of one seen before. Without one, nothing is an edit.
  const conversation = source.path ? `note:${source.path}` : `note:${cleanText(title)}`;
  const shared = { type: 'entry', conversation, ...writer } as const;
  const modified = source.modifiedAt?.toISOString();

  const listed: Item[] = [];
  const lines = outline.lines.map((line, index) => {
    const item = line && !isClipping ? readListed(line, title, `line ${index + 1}`) : undefined;
    if (item?.type !== 'entry') return line;
    listed.push({
      ...item,
      ...shared,
      name: undefined,
      at,
      metadata: { ...about, lines: String(index + 1) },
    });
    return '';
  });

  const numbered = numbering();
  const toEntry = ({ headings, firstLine, lastLine, text }: Section, key = headings.join(' > ')): Entry => ({
    ...shared,
    where: `line ${firstLine}`,
    id: numbered(source.path ? digest(key) : digest(key, text)),
    text: underHeadings([...names, ...headings], text),
    at: headings.map((each) => DATE.exec(each)?.[0]).findLast(Boolean) ?? at ?? modified,
    editedAt: source.path && modified,
    metadata: {
      ...about,
      ...scalars({ heading: headings.join(' > ') || undefined }),
      lines: `${firstLine}-${lastLine}`,
    },
  });
  const hasBody = outline.lines.some((line, index) => line && !outline.headings.has(index));
  const text = listProperties(properties, { all: !hasBody });
  if (text !== '')
    yield toEntry(
      { headings: [], firstLine: 1, lastLine: note.propertyLines, text: cleanText(text) },
      FRONT_MATTER,
    );
  else if (!hasBody) yield skip('no text');
  for (const section of splitSections({ ...outline, lines })) yield toEntry(section);
  yield* listed;
}

/** A note's title, and the names that stand above each of its sections. */
function nameNote(
  { properties, outline }: Note,
  stem: string,
  hasName: boolean,
): { title: string; names: string[] } {
  const stated = label(properties.title) ?? label(properties.name);
  if (stated) return { title: stated, names: [stated] };
  // Only a heading that stands above everything is a title. The name of a stream says nothing of its subject.
  const first = outline.headings.get(outline.lines.findIndex(Boolean));
  if (first?.level !== 1) return { title: stem, names: hasName ? [stem] : [] };
  const isOnly = [...outline.headings.values()].filter(({ level }) => level === 1).length === 1;
  const spelling = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const isRepeated = isOnly && spelling(first.title).includes(spelling(stem));
  if (!hasName || isRepeated || GENERIC_NAME.test(stem))
    return { title: first.title, names: isOnly ? [first.title] : [] };
  return isOnly ? { title: first.title, names: [stem, first.title] } : { title: stem, names: [stem] };
}

function readListed(line: string, title: string, where: string): Item | undefined {
  const [, relation, target] = RELATION.exec(line) ?? [];
  if (relation) return relationEntry([title, relation, target], where);
  const [, category, words] = OBSERVATION.exec(line) ?? [];
  if (category === undefined || words === undefined) return undefined;
  const memory: Entry['memory'] = {
    kind: KINDS.find((kind) => kind === category.toLowerCase()) ?? 'fact',
    tags: [category, ...[...words.matchAll(TAG)].flatMap(([, tag]) => tag ?? [])],
  };
  return { type: 'entry', where, role: 'user', text: `${title}: ${words.replace(TAG, '').trim()}`, memory };
}
