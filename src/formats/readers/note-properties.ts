import { nameKey } from '../../memory/records/statement.js';
import { type Fields, isObject, label, list } from './shared/fields.js';

/** Properties that say how a note is filed or shown, rather than anything about its subject. */
const HOUSEKEEPING = new Set(
  'title name type tags date created modified updated permalink id uid slug layout draft publish cssclass cssclasses metadata'.split(
    ' ',
  ),
);
const DEEPEST = 4;

export function tagsOf({ tags }: Fields): string[] {
  return (typeof tags === 'string' ? tags.split(',') : list(tags)).flatMap((tag) => label(tag) ?? []);
}

/** Front matter as a Markdown list. In a note that has nothing else, every property counts. */
export function listProperties(properties: Fields, { all }: { all: boolean }): string {
  return Object.entries(properties)
    .filter(([key]) => all || !HOUSEKEEPING.has(key.toLowerCase()))
    .map(([key, value]) => [key, spell(value)])
    .flatMap(([key, words]) => (words ? `- ${key}: ${words}` : []))
    .join('\n');
}

function spell(value: unknown, depth = 0): string {
  // A YAML alias can make a value hold itself.
  if (depth > DEEPEST) return '';
  if (Array.isArray(value))
    return value
      .map((each) => spell(each, depth + 1))
      .filter(Boolean)
      .join(', ');
  if (!isObject(value)) return label(value)?.replace(/\s+/g, ' ') ?? '';
  return Object.entries(value)
    .map(([key, each]) => `${key}: ${spell(each, depth + 1)}`)
    .join(', ');
}

/**
 * Who wrote a note, if its front matter says that it wasn't the user. Web clippers and read-later apps
 * record the page's address, and most its author.
 */
export function writerOf(
  properties: Fields,
  me: string | undefined,
): { author?: string; isClipping: boolean } {
  const named = new Map(Object.entries(properties).map(([key, value]) => [key.toLowerCase(), value]));
  const written = spell(named.get('author') ?? named.get('authors') ?? named.get('byline'));
  const author = written.replace(/\[\[|\]\]/g, '').trim() || undefined;
  if (author && [me, 'me'].some((name) => name && nameKey(name) === nameKey(author)))
    return { isClipping: false };

  const isAddress = (key: string): boolean => /^https?:\/\//.test(spell(named.get(key)));
  const isClipping =
    tagsOf(properties).some((tag) => /^#?(?:web-?)?clip(?:ping|ped)?s?$/i.test(tag)) ||
    ['source', 'source_url', 'source-url', 'original_url'].some(isAddress) ||
    (author !== undefined && ['url', 'link'].some(isAddress));
  return { author, isClipping };
}
