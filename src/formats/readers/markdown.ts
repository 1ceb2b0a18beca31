import { cleanText } from '../../memory/text/clean-text.js';
import type { Kind } from '../../memory/vocabulary.js';
import { digest, numbering } from '../digest.js';
import { allLines } from '../text/lines.js';
import type { TextFile } from '../text/text-file.js';
import { type Entry, type Format, type Item, skip, warning } from './format.js';
import { type Fields, fields, label, list, scalars } from './shared/fields.js';
import { readFrontMatter } from './shared/front-matter.js';
import { proseOf } from './shared/prose-of.js';
import { relationEntry } from './shared/relation.js';
import { splitSections, underHeadings } from './shared/split-sections.js';

// The two list forms of basic-memory. A category has two letters or more, which rules out task boxes.
const OBSERVATION = /^\s*[-*] \[(\p{L}[\p{L} _-]{1,30})\] (\S.*)$/u;
const RELATION = /^\s*[-*] ([a-z]+(?:_[a-z]+)*) \[\[([^[\]|]+)(?:\|[^[\]]*)?\]\]$/;
const TAG = /(?:^| )#(\p{L}[\p{L}\p{N}/_-]*)/gu;
const DATE = /(?<!\d)\d{4}-\d\d-\d\d(?!\d)/;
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
  async *read(file) {
    const lines = await allLines(file.chunks());
    const { properties, length, damaged } = readFrontMatter(lines);
    const inTemplates = file.source.found && /[\\/]_?templates?[\\/][^\\/]*$/i.test(file.source.name);
    if (inTemplates || properties.type === 'template') return yield skip('template');
    if (damaged) yield warning('Its front matter is not valid YAML, and was ignored.');
    yield* readNote(file, properties, proseOf(lines.fill('', 0, length)));
  },
};

function* readNote({ source }: TextFile, properties: Fields, lines: string[]): Generator<Item> {
  const stem = (source.name.split(/[\\/]/).at(-1) ?? '').replace(/\.\w+$/, '');
  const firstHeading = lines.find((line) => line.startsWith('# '))?.slice(2);
  const title = label(properties.title) ?? label(properties.name) ?? label(firstHeading) ?? stem;
  // The name of a stream or of a plain text file says nothing of its subject.
  const isTitled = title !== stem || isNote(source.name);
  const stated = ['date', 'modified', 'updated', 'created']
    .map((key) => label(properties[key]))
    .find(Boolean);
  const at = stated ?? DATE.exec(stem)?.[0];
  const tags = typeof properties.tags === 'string' ? properties.tags.split(',') : list(properties.tags);
  const about = scalars({
    title,
    type: label(properties.type) ?? label(fields(properties.metadata).type),
    tags: tags.flatMap((tag) => label(tag) ?? []).join(', ') || undefined,
  });
  // Only its path shows that a note is a later state of one seen before. Without one, nothing is an edit.
  const conversation = source.path ? `note:${source.path}` : `note:${cleanText(title)}`;
  const note = { type: 'entry', role: 'user', origin: 'import', conversation } as const;
  const modified = source.modifiedAt?.toISOString();

  const listed: Item[] = [];
  const prose = lines.map((line, index) => {
    const item = readListed(line, title, `line ${index + 1}`);
    if (item?.type !== 'entry') return line;
    listed.push({ ...item, ...note, at, metadata: { ...about, lines: String(index + 1) } });
    return '';
  });
  const numbered = numbering();
  for (const { headings, firstLine, lastLine, text } of splitSections(prose)) {
    const heading = headings.join(' > ');
    yield {
      ...note,
      where: `line ${firstLine}`,
      id: numbered(source.path ? digest(heading) : digest(heading, text)),
      text: underHeadings(isTitled ? [title, ...headings] : headings, text),
      at: headings.map((each) => DATE.exec(each)?.[0]).findLast(Boolean) ?? at ?? modified,
      metadata: {
        ...about,
        ...scalars({ heading: heading || undefined }),
        lines: `${firstLine}-${lastLine}`,
      },
    };
  }
  yield* listed;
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
