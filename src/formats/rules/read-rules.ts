import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { piecesOf } from '../../models/language/prompt-text.js';
import { label, list } from '../readers/shared/fields.js';
import { readFrontMatter } from '../readers/shared/front-matter.js';
import { listInput } from '../sources/inputs.js';
import { openTextFile, type TextFile } from '../text/text-file.js';
import { conventionOf } from './rule-files.js';
import { splitRules } from './split-rules.js';

/** A client loads the whole file into every session, so a real one is far shorter. */
const LONGEST_FILE = 200_000;

const DEEPEST_INCLUDE = 5;
const MOST_FILES = 100;

const LONGEST_HEADING = 400;

export interface Rule {
  /** The item under its headings. */
  text: string;
  /** From the top of the repository. Undefined for the file that was asked for. */
  includedFrom?: string;
}

/** Reads a rule file and those that it includes. Without a `root` to keep within, it reads no other file. */
export class RuleReader {
  readonly #visited = new Set<string | undefined>();

  constructor(
    private readonly root: string | undefined,
    private readonly warn: (message: string) => void,
  ) {}

  /** `context` says where the file applies, and heads each of its items. */
  async read(file: TextFile, context: string[], depth = 0): Promise<Rule[]> {
    this.#visited.add(file.source.path);
    // Cleaned whole, since a private span may run over several items.
    const lines = cleanText(await wholeText(file)).split('\n');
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
      // A file's name as its title says nothing.
      const heading = [...applies, ...headings.filter((words) => !conventionOf(words))].join(' > ');
      if (/[\p{L}\p{N}]/u.test(rest)) rules.push(...underHeading(heading, text).map((text) => ({ text })));
      rules.push(...included);
    }
    return rules;
  }

  /** Undefined for what isn't read: an `@` may as well begin a package's or a person's name. */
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
      // Anyone may have written a repository's files, and they must not bring in the user's others.
      const includedFrom = relative(this.root, path);
      if (includedFrom.split(sep)[0] === '..' || isAbsolute(includedFrom)) return refuse(outside);
      if (this.#visited.has(path)) return [];
      if (depth > DEEPEST_INCLUDE || this.#visited.size >= MOST_FILES)
        return refuse(`Includes may nest ${DEEPEST_INCLUDE} deep, and bring ${MOST_FILES} files.`);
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

async function wholeText(file: TextFile): Promise<string> {
  let text = '';
  for await (const chunk of file.chunks()) {
    text += chunk;
    if (text.length > LONGEST_FILE) {
      throw new SedimentError(
        'limit_exceeded',
        `A rule file may have ${LONGEST_FILE.toLocaleString('en')} characters. Import it with --format markdown.`,
      );
    }
  }
  return text;
}

/** Cursor writes its globs unquoted, which is not YAML. */
function globsIn(frontMatter: string[], parsed: unknown): string | undefined {
  const written = frontMatter.map((line) => /^globs:(.*)/.exec(line)?.[1]).find(Boolean);
  return label(list(parsed).join(', ')) ?? label(parsed) ?? label(written);
}

/** An item that is too long for one claim becomes several, each under the heading. */
function underHeading(heading: string, text: string): string[] {
  const opening =
    heading && `${heading.slice(-LONGEST_HEADING).toWellFormed()}:${text.includes('\n') ? '\n' : ' '}`;
  const room = limits.claim - opening.length;
  return (text.length <= room ? [text] : piecesOf(text, Math.floor(room / 4))).map((piece) =>
    `${opening}${piece}`.trim(),
  );
}
