import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { messageOf } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { piecesOf } from '../../models/language/prompt-text.js';
import { label, list } from '../messages/fields.js';
import { listInput } from '../sources/inputs.js';
import { wholeText } from '../text/lines.js';
import { eachBlock, type MarkdownBlock, readFrontMatter } from '../text/markdown.js';
import { openTextFile, type TextFile } from '../text/text-file.js';
import { conventionOf } from './rule-files.js';

/** Far above any real rule file, since a client loads the whole file into every session. */
const MAX_FILE_LENGTH = 200_000;
const TOO_LONG = `A rule file may have ${MAX_FILE_LENGTH.toLocaleString('en')} characters. Import it with --format markdown.`;

const MAX_INCLUDE_DEPTH = 5;
const MAX_FILES = 100;

const MAX_HEADING_LENGTH = 400;

export interface Rule {
  /** The item under its headings. */
  text: string;
  /** The included file's path from the repository's root. Undefined for an item of the main file. */
  includedFrom?: string;
}

/** Reads a rule file and those that it includes. Includes must be inside `root`, and without one none is read. */
export class RuleReader {
  readonly #visited = new Set<string | undefined>();

  constructor(
    private readonly root: string | undefined,
    private readonly warn: (message: string) => void,
  ) {}

  /** `context` says where the file applies, such as "In packages/api/". It is put before each rule's headings. */
  async read(file: TextFile, context: string[], depth = 0): Promise<Rule[]> {
    this.#visited.add(file.source.path);
    // Clean the whole file at once, since a private span may cover several items.
    const lines = cleanText(await wholeText(file.chunks(), MAX_FILE_LENGTH, TOO_LONG)).split('\n');
    const { properties, length } = readFrontMatter(lines);
    const globs = globsIn(lines.slice(0, length), properties.globs ?? properties.paths);
    const applies = [...context, ...(globs && properties.alwaysApply !== 'true' ? [`For ${globs}`] : [])];

    const rules: Rule[] = [];
    for (const { headings, text, includes } of splitRules(lines.slice(length))) {
      let rest = text;
      const included: Rule[] = [];
      for (const path of includes) {
        const found = await this.#include(path, file, applies, depth + 1);
        if (found) rest = rest.replace(`@${path}`, '');
        included.push(...(found ?? []));
      }
      // Leave out a heading that is only the file's name.
      const heading = [...applies, ...headings.filter((words) => !conventionOf(words))].join(' > ');
      if (/[\p{L}\p{N}]/u.test(rest)) rules.push(...underHeading(heading, text).map((text) => ({ text })));
      rules.push(...included);
    }
    return rules;
  }

  /** Reads an included file. Undefined if it is not read, as when the `@` begins the name of a package or a person. */
  async #include(
    named: string,
    from: TextFile,
    context: string[],
    depth: number,
  ): Promise<Rule[] | undefined> {
    if (!/\.(?:md[cx]?|markdown|txt)$/i.test(named)) return undefined;
    const refuse = (reason: string): undefined => void this.warn(`@${named} was not read. ${reason}`);
    if (!this.root || !from.source.path) return refuse('Only a file on disk can include another.');
    const outside = `It is outside ${this.root}; import it by name.`;
    if (named.startsWith('~')) return refuse(outside);
    try {
      const path = await realpath(resolve(dirname(from.source.path), named));
      // A repository's files are untrusted, so they may not include files from outside it.
      const includedFrom = relative(this.root, path);
      if (includedFrom.split(sep)[0] === '..' || isAbsolute(includedFrom)) return refuse(outside);
      if (this.#visited.has(path)) return [];
      if (depth > MAX_INCLUDE_DEPTH || this.#visited.size >= MAX_FILES)
        return refuse(`Includes may nest ${MAX_INCLUDE_DEPTH} deep, and bring ${MAX_FILES} files.`);
      const [input] = await listInput(path, undefined);
      if (!input || input.found) return refuse('It is a folder.');
      const source = await input.open();
      const rules = await openTextFile(source, {})
        .then((file) => this.read(file, context, depth))
        .finally(source.close);
      return rules.map((rule) => ({ includedFrom, ...rule }));
    } catch (error) {
      return refuse((error as NodeJS.ErrnoException).code === 'ENOENT' ? 'It is missing.' : messageOf(error));
    }
  }
}

/** Cursor writes its globs unquoted, which is not YAML. */
function globsIn(frontMatter: string[], parsed: unknown): string | undefined {
  const written = frontMatter.map((line) => /^globs:(.*)/.exec(line)?.[1]).find(Boolean);
  return label(list(parsed).join(', ')) ?? label(parsed) ?? label(written);
}

/** An item that is too long for one claim becomes several, each under the heading. */
function underHeading(heading: string, text: string): string[] {
  const opening =
    heading && `${heading.slice(-MAX_HEADING_LENGTH).toWellFormed()}:${text.includes('\n') ? '\n' : ' '}`;
  const room = limits.claim - opening.length;
  return (text.length <= room ? [text] : piecesOf(text, Math.floor(room / 4))).map((piece) =>
    `${opening}${piece}`.trim(),
  );
}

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
  block: MarkdownBlock;
}

const CODE_SPAN = /``[^\n]{1,500}?``|`[^`]{1,500}`/g;
const INCLUDE = /(?<=^|\s)@([^\s@]*[^\s@.,;:!?)])/g;

/** A final colon, perhaps in bold. A line that ends in one introduces the next block. */
const LEAD_IN = /[:：](?=[*_]{0,3}$)/;

/** A comment, or a tag by itself. */
const MARKUP = /^<!--.*-->$|^<\/?[\w-]+>$/s;

/**
 * Splits Markdown into items. An item is a paragraph, a table, a whole numbered list, or a bullet with everything
 * nested in it. A code block stays with the paragraph before it.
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
  let top: MarkdownBlock | undefined;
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

/** Removes an entry's bullet, and the matching indentation of its later lines. */
function withoutBullet(entry: string): string {
  const columns = /^\s*[-*+][ \t]{0,4}/.exec(entry)?.[0].length ?? 0;
  return entry
    .slice(columns)
    .replace(new RegExp(`\\n {0,${columns}}`, 'g'), '\n')
    .trim();
}
