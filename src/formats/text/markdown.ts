import MarkdownIt from 'markdown-it';
import { parseDocument } from 'yaml';
import { type Fields, isObject } from '../messages/fields.js';

type Token = ReturnType<InstanceType<typeof MarkdownIt>['parse']>[number];

/** A block of CommonMark, or the text inside one, which has the type `inline`. */
export interface MarkdownBlock {
  type: string;
  /** The indexes of its first line and, unless it holds other blocks, of the line after its last. */
  start: number;
  end: number;
  depth: number;
  content: string;
  /** For an `inline` block: the kind of block that contains it. */
  within: 'heading' | 'paragraph' | 'table';
  headingLevel: number;
}

const parserWith = (html: boolean): InstanceType<typeof MarkdownIt> =>
  new MarkdownIt('commonmark', { html }).disable('reference');
const PARSERS = { withHtml: parserWith(true), plain: parserWith(false).enable('table') };

/** Visits a document's blocks in order. Their text is left unparsed, since it is stored as it was written. */
export function eachBlock(
  lines: string[],
  { html }: { html: boolean },
  visit: (block: MarkdownBlock) => void,
): void {
  let pending: Token | undefined;
  let opener: Token | undefined;
  const flush = (): void => {
    if (!pending?.map) return;
    const { type, map, level, content } = pending;
    const within =
      opener?.type === 'heading_open' ? 'heading' : opener?.type === 'paragraph_open' ? 'paragraph' : 'table';
    const headingLevel = Number(opener?.tag.slice(1));
    visit({
      type: type.replace(/_open$/, ''),
      start: map[0],
      end: map[1],
      depth: level,
      content,
      within,
      headingLevel,
    });
  };
  // The tokens of a long list take a hundred times its size in memory. So this array keeps none: it visits each token
  // when the next is pushed, by which time the parser has filled it in.
  const tokens: Token[] = [];
  tokens.push = (token: Token): number => {
    flush();
    [opener, pending] = [pending, token];
    return 0;
  };
  const parser = html ? PARSERS.withHtml : PARSERS.plain;
  parser.block.parse(lines.join('\n'), parser, {}, tokens);
  flush();
}

const MAX_FRONT_MATTER_LINES = 500;

export interface FrontMatter {
  properties: Fields;
  /** How many lines it takes up. */
  length: number;
  damaged: boolean;
}

/** Reads the YAML blocks that open a note. Some tools write a second one under the first. */
export function readFrontMatter(lines: string[]): FrontMatter {
  const found: FrontMatter = { properties: {}, length: 0, damaged: false };
  for (let blocks = 0; blocks < 3; blocks += 1) {
    const start = lines.findIndex((line, index) => index >= found.length && line.trim() !== '');
    if (lines[start]?.trim() !== '---') break;
    const rest = lines.slice(start + 1, start + MAX_FRONT_MATTER_LINES);
    const end = rest.findIndex((line) => /^(?:---|\.\.\.)\s*$/.test(line));
    if (end === -1 || !/^[\w"'-]+:|^#/.test(rest.find((line) => line.trim() !== '') ?? '')) break;
    const properties = parseProperties(rest.slice(0, end).join('\n'));
    // The text between two `---` lines may be ordinary prose between horizontal rules.
    if (!properties && (blocks > 0 || rest[0]?.startsWith('#'))) break;
    found.properties = { ...properties, ...found.properties };
    found.damaged ||= !properties;
    found.length = start + end + 2;
  }
  return found;
}

function parseProperties(yaml: string): Fields | undefined {
  // In the failsafe schema every scalar is a string, so dates and numbers stay as they were written.
  const document = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return undefined;
  try {
    const value: unknown = document.toJS();
    return isObject(value) ? value : undefined;
  } catch {
    // An alias that is unknown, or that expands without bound.
    return undefined;
  }
}
