import { type Block, eachBlock } from '../readers/shared/markdown-blocks.js';

/** One instruction of a rule file, as it is written there. */
export interface RuleItem {
  /** The headings above it, outermost first, and then the line that introduces its list. */
  headings: string[];
  text: string;
  /** The paths that it names with `@`, outside code. */
  includes: string[];
}

/** A block at the top of the document, or an entry of a bullet list there. A heading's text is without its marks. */
interface Unit extends Omit<RuleItem, 'headings'> {
  block: Block;
}

const CODE_SPAN = /``[^\n]{1,500}?``|`[^`]{1,500}`/g;
const INCLUDE = /(?<=^|\s)@([^\s@]*[^\s@.,;:!?)])/g;

/** A line that ends in a colon, perhaps in bold, is completed by what follows it. */
const LEAD_IN = /[:：](?=[*_]{0,3}$)/;

/** A comment, or a tag by itself. */
const MARKUP = /^<!--.*-->$|^<\/?[\w-]+>$/s;

/**
 * Splits Markdown into whole items: a paragraph, a table, a numbered list, whose steps make sense only together, or
 * a bullet with all that is nested in it. A block of code stays with the words that lead to it.
 */
export function splitRules(lines: string[]): RuleItem[] {
  const units = unitsOf(lines);
  const items: RuleItem[] = [];
  const outline: string[] = [];
  let listedUnder: RuleItem | undefined;
  for (const [index, { block, text, includes }] of units.entries()) {
    const open = units[index - 1]?.block.type === 'paragraph' ? items.at(-1) : undefined;
    const leadIn = open && LEAD_IN.test(open.text) ? open : undefined;
    const next = units[index + 1]?.block;
    const add = (above?: RuleItem): void => {
      const headings = [...outline, above?.text.replace(LEAD_IN, '') ?? ''].filter(Boolean);
      items.push({ headings, text, includes: [...(above?.includes ?? []), ...includes] });
    };

    if (block.type === 'heading') {
      outline.length = block.headingLevel - 1;
      // With nothing under it, a heading of several words is itself the instruction.
      const isBare = !next || (next.type === 'heading' && next.headingLevel <= block.headingLevel);
      if (isBare && text.includes(' ')) add();
      outline.push(text);
    } else if (block.type === 'bullet_list') listedUnder = leadIn && items.pop();
    else if (block.type === 'list_item') add(listedUnder);
    else if (block.type === 'hr' || (block.type === 'html_block' && MARKUP.test(text))) continue;
    else if (open && (leadIn || block.type === 'fence' || block.type === 'code_block')) {
      open.text += `\n${text}`;
      open.includes.push(...includes);
    } else add();
  }
  return items;
}

function unitsOf(lines: string[]): Unit[] {
  const units: Unit[] = [];
  let top: Block | undefined;
  eachBlock(lines, { html: true }, (block) => {
    if (block.depth === 0) top = block;
    if (block.depth === 0 || (block.depth === 1 && top?.type === 'bullet_list'))
      units.push({ block, text: '', includes: [] });
    const unit = units.at(-1);
    if (!unit || block.type !== 'inline') return;
    if (top?.type === 'heading') unit.block = { ...block, type: 'heading', start: top.start };
    for (const [, path = ''] of block.content.replace(CODE_SPAN, ' ').matchAll(INCLUDE))
      unit.includes.push(path);
  });
  return units.map(({ block, includes }, index) => {
    const source = lines
      .slice(block.start, units[index + 1]?.block.start)
      .join('\n')
      .trimEnd();
    if (block.type === 'heading') return { block, includes, text: block.content };
    return { block, includes, text: block.type === 'list_item' ? withoutBullet(source) : source };
  });
}

/** An entry's later lines are indented to stand under its first, so they move left with it. */
function withoutBullet(entry: string): string {
  const columns = /^\s*[-*+][ \t]{0,4}/.exec(entry)?.[0].length ?? 0;
  return entry
    .slice(columns)
    .replace(new RegExp(`\\n {0,${columns}}`, 'g'), '\n')
    .trim();
}
