import { nameKey } from '../../memory/records/statement.js';
import { cleanText } from '../../memory/text/clean-text.js';
import type { Kind } from '../../memory/vocabulary.js';
import { asQuoted } from '../messages/authorship.js';
import { type Fields, fields, isObject, label, list, scalars } from '../messages/fields.js';
import { numbering, stableId } from '../names.js';
import { allLines } from '../text/lines.js';
import { readFrontMatter } from '../text/markdown.js';
import {
  type Outline,
  outlineOf,
  proseOf,
  type Section,
  splitSections,
  underHeadings,
} from '../text/sections.js';
import type { TextFile } from '../text/text-file.js';
import {
  type Format,
  type ImportEntry,
  type ImportItem,
  type ReadOptions,
  relationEntry,
  skip,
  warning,
} from './format.js';

// The two list forms of basic-memory. A category has two letters or more, which rules out task boxes.
const OBSERVATION = /^\s*[-*] \[(\p{L}[\p{L} _-]{1,30})\] (\S.*)$/u;
const RELATION = /^\s*[-*] ([a-z]+(?:_[a-z]+)*) \[\[([^[\]|]+)(?:\|[^[\]]*)?\]\]$/;
const TAG = /(?:^| )#(\p{L}[\p{L}\p{N}/_-]*)/gu;
const DATE = /(?<!\d)\d{4}-\d\d-\d\d(?!\d)/;
/** Names that any note might have. */
const GENERIC_NAME = /^(?:readme|index|notes?|untitled|memory|page)?[\s\d_.:T-]*$/i;
/**
 * Used in place of headings in the id of the front matter's section. No heading has a line break, so it can't collide.
 */
const FRONT_MATTER = '---\n';
const KINDS: Kind[] = ['preference', 'decision', 'constraint', 'lesson', 'event'];

export function isNote(fileName: string): boolean {
  return /\.(?:mdx?|markdown)(?:\.gz|\.zst)?$/i.test(fileName);
}

export const markdown: Format = {
  name: 'markdown',
  description: 'a Markdown note',
  mayLackUser: true,
  matchesText({ head, source }) {
    // Scripts and logs have lines that look like headings, so a file found in a folder must have a Markdown extension.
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

function* readNote({ source }: TextFile, note: Note, { me, document }: ReadOptions): Generator<ImportItem> {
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
  // A note is identified by its path. Without one, a changed note can't be recognised as an edit.
  const conversation = source.path ? `note:${source.path}` : `note:${cleanText(title)}`;
  const shared = { type: 'entry', conversation, ...writer } as const;
  const modified = source.modifiedAt?.toISOString();

  const listed: ImportItem[] = [];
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
  const toEntry = (
    { headings, firstLine, lastLine, text }: Section,
    key = headings.join(' > '),
  ): ImportEntry => ({
    ...shared,
    where: `line ${firstLine}`,
    id: numbered(source.path ? stableId(key) : stableId(key, text)),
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

/** A note's title, and the names to put above each of its sections. */
function nameNote(
  { properties, outline }: Note,
  stem: string,
  hasName: boolean,
): { title: string; names: string[] } {
  const stated = label(properties.title) ?? label(properties.name);
  if (stated) return { title: stated, names: [stated] };
  // Only a top-level heading on the first line counts as a title. A stream's name is never used.
  const first = outline.headings.get(outline.lines.findIndex(Boolean));
  if (first?.level !== 1) return { title: stem, names: hasName ? [stem] : [] };
  const isOnly = [...outline.headings.values()].filter(({ level }) => level === 1).length === 1;
  const spelling = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const isRepeated = isOnly && spelling(first.title).includes(spelling(stem));
  if (!hasName || isRepeated || GENERIC_NAME.test(stem))
    return { title: first.title, names: isOnly ? [first.title] : [] };
  return isOnly ? { title: first.title, names: [stem, first.title] } : { title: stem, names: [stem] };
}

function readListed(line: string, title: string, where: string): ImportItem | undefined {
  const [, relation, target] = RELATION.exec(line) ?? [];
  if (relation) return relationEntry([title, relation, target], where);
  const [, category, words] = OBSERVATION.exec(line) ?? [];
  if (category === undefined || words === undefined) return undefined;
  const memory: ImportEntry['memory'] = {
    kind: KINDS.find((kind) => kind === category.toLowerCase()) ?? 'fact',
    tags: [category, ...[...words.matchAll(TAG)].flatMap(([, tag]) => tag ?? [])],
  };
  return { type: 'entry', where, role: 'user', text: `${title}: ${words.replace(TAG, '').trim()}`, memory };
}

/** Front matter properties for filing and display, which say nothing about the note's subject. */
const HOUSEKEEPING = new Set(
  'title name type tags date created modified updated permalink id uid slug layout draft publish cssclass cssclasses metadata'.split(
    ' ',
  ),
);
const MAX_DEPTH = 4;

function tagsOf({ tags }: Fields): string[] {
  return (typeof tags === 'string' ? tags.split(',') : list(tags)).flatMap((tag) => label(tag) ?? []);
}

/** Front matter as a Markdown list. In a note that has nothing else, every property counts. */
function listProperties(properties: Fields, { all }: { all: boolean }): string {
  return Object.entries(properties)
    .filter(([key]) => all || !HOUSEKEEPING.has(key.toLowerCase()))
    .map(([key, value]) => [key, stringify(value)])
    .flatMap(([key, words]) => (words ? `- ${key}: ${words}` : []))
    .join('\n');
}

function stringify(value: unknown, depth = 0): string {
  // A YAML alias can make a value contain itself.
  if (depth > MAX_DEPTH) return '';
  if (Array.isArray(value))
    return value
      .map((each) => stringify(each, depth + 1))
      .filter(Boolean)
      .join(', ');
  if (!isObject(value)) return label(value)?.replace(/\s+/g, ' ') ?? '';
  return Object.entries(value)
    .map(([key, each]) => `${key}: ${stringify(each, depth + 1)}`)
    .join(', ');
}

/**
 * A note's author, and whether it is a clipping, from its front matter. Web clippers and read-later apps record the
 * page's URL, and most record its author.
 */
function writerOf(properties: Fields, me: string | undefined): { author?: string; isClipping: boolean } {
  const named = new Map(Object.entries(properties).map(([key, value]) => [key.toLowerCase(), value]));
  const written = stringify(named.get('author') ?? named.get('authors') ?? named.get('byline'));
  const author = written.replace(/\[\[|\]\]/g, '').trim() || undefined;
  if (author && [me, 'me'].some((name) => name && nameKey(name) === nameKey(author)))
    return { isClipping: false };

  const isAddress = (key: string): boolean => /^https?:\/\//.test(stringify(named.get(key)));
  const isClipping =
    tagsOf(properties).some((tag) => /^#?(?:web-?)?clip(?:ping|ped)?s?$/i.test(tag)) ||
    ['source', 'source_url', 'source-url', 'original_url'].some(isAddress) ||
    (author !== undefined && ['url', 'link'].some(isAddress));
  return { author, isClipping };
}
