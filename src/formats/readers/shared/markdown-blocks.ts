import MarkdownIt from 'markdown-it';

type Token = ReturnType<InstanceType<typeof MarkdownIt>['parse']>[number];

/** A block of CommonMark, or the text inside one, which has the type `inline`. */
export interface Block {
  type: string;
  /** The indexes of its first line and, unless it holds other blocks, of the line after its last. */
  start: number;
  end: number;
  depth: number;
  content: string;
  /** For text: what it is the text of. */
  within: 'heading' | 'paragraph' | 'table';
  headingLevel: number;
}

const parserWith = (html: boolean): InstanceType<typeof MarkdownIt> =>
  new MarkdownIt('commonmark', { html }).disable('reference');
const PARSERS = { withHtml: parserWith(true), plain: parserWith(false).enable('table') };

/** Visits a document's blocks in order. Their text is left unparsed, since it is stored as it was written. */
export function eachBlock(lines: string[], { html }: { html: boolean }, visit: (block: Block) => void): void {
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
  // A long list's tokens take a hundred times its size, so each is let go once the parser has filled it in.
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
