import { isDeepStrictEqual } from 'node:util';
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type AST, getStaticTOMLValue, parseTOML, ParseError as TomlError } from 'toml-eslint-parser';
import { SedimentError } from '../../memory/errors.js';

/** A settings file that is edited in place, so that its order, comments, indentation and line ends stay the user's. */
export interface SettingsDocument {
  readonly text: string;
  get(path: string[]): unknown;
  /** Throws if the file can't be parsed, or if the value at `path` has another type. */
  expect(path: string[], type: 'object'): void;
  set(path: string[], value: object): void;
  remove(path: string[]): void;
}

export function refusal(file: string, problem: string): SedimentError {
  return new SedimentError('invalid_input', `Can't edit ${file}: ${problem}. Nothing was changed.`);
}

/** JSON, with the comments and trailing commas that clients allow. */
export class JsonDocument implements SettingsDocument {
  #text: string;

  constructor(
    private readonly name: string,
    source: string,
  ) {
    this.#text = source.trim() === '' ? '{}\n' : source;
    this.expect([], 'object');
  }

  get text(): string {
    return this.#text;
  }

  get(path: JSONPath): unknown {
    const node = this.#nodeAt(path);
    // The parser's objects have no prototype, which deep comparisons would see.
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  expect(path: JSONPath, type: 'object' | 'array'): void {
    const node = this.#nodeAt(path);
    if (node && node.type !== type)
      throw refusal(this.name, `${path.join('.') || 'its content'} is not an ${type}`);
  }

  /** In a list, the index -1 appends. */
  set(path: JSONPath, value: unknown): void {
    const indentation = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: !indentation.startsWith('\t'),
      tabSize: indentation.length,
      eol: this.#text.includes('\r\n') ? '\r\n' : '\n',
    };
    this.#text = applyEdits(this.#text, modify(this.#text, [...path], value, { formattingOptions }));
  }

  /** Removes a value, and then each container around it that this leaves empty. */
  remove(path: JSONPath): void {
    const parentPath = path.slice(0, -1);
    const node = this.#nodeAt(path);
    const member = node?.parent?.type === 'property' ? node.parent : node;
    const parent = member?.parent;
    if (!member || !parent?.children) return;
    if (parent.children.length === 1 && parentPath.length > 0) {
      this.remove(parentPath);
      return;
    }
    // Done by hand, because jsonc-parser's removal also deletes the neighbours' comments.
    const previous = parent.children[parent.children.indexOf(member) - 1];
    const end = member.offset + member.length;
    const comma = /^\s*,/.exec(this.#text.slice(end))?.[0] ?? '';
    let before = this.#text.slice(0, member.offset).trimEnd();
    if (!comma && previous) {
      const gap = previous.offset + previous.length;
      before = before.slice(0, gap) + before.slice(gap).replace(/^\s*,/, '');
    }
    const after = this.#text.slice(end + comma.length);
    const followsLineComment = /\/\/[^\n"]*$/.test(before) && !/^\r?\n/.test(after);
    this.#text =
      before +
      (followsLineComment ? '\n' : '') +
      (before.endsWith('{') ? after.replace(/^\s*\}/, '}') : after);
  }

  #nodeAt(path: JSONPath): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(this.#text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (!error) return root && findNodeAtLocation(root, path);
    const line = this.#text.slice(0, error.offset).split('\n').length;
    throw refusal(this.name, `it is not valid JSON (${printParseErrorCode(error.error)} on line ${line})`);
  }
}

/** A TOML file in which whole tables are set and removed, and every other line stays as the user wrote it. */
export class TomlDocument implements SettingsDocument {
  readonly #lineEnd: string;
  #text: string;

  constructor(
    private readonly name: string,
    source: string,
  ) {
    this.#text = source;
    this.#lineEnd = source.includes('\r\n') ? '\r\n' : '\n';
  }

  get text(): string {
    return this.#text;
  }

  get(path: string[]): unknown {
    return path.reduce<unknown>((value, key) => Object(value)[key], getStaticTOMLValue(this.#parse()));
  }

  /** Also refuses an inline table, since TOML doesn't allow adding to one with a header. */
  expect(path: string[]): void {
    const value = this.get(path);
    if (path.length === 0 || value === undefined) return;
    if (Array.isArray(value) || this.#tablesIn(path).length === 0)
      throw refusal(this.name, `${path.join('.')} is not a table under a [header] of its own`);
  }

  /** Writes the keys that differ. Their values are strings, booleans or lists of them, which JSON spells as TOML does. */
  set(path: string[], table: object): void {
    const end = this.#lineEnd;
    const find = (): AST.TOMLTable | undefined =>
      this.#tablesIn(path).find(({ resolvedKey }) => resolvedKey.length === path.length);
    if (!find()) this.#text += `${this.#text && end}[${path.join('.')}]${end}`;
    for (const [key, value] of Object.entries(table)) {
      if (isDeepStrictEqual(this.get([...path, key]), value)) continue;
      const { body, range } = find() as AST.TOMLTable;
      const present = body.find((pair) => getStaticTOMLValue(pair.key).join('.') === key);
      const last = this.#endOfLine(range[1]);
      if (present) this.#replace(...present.value.range, JSON.stringify(value));
      else this.#replace(last, last, `${end}${key} = ${JSON.stringify(value)}`);
    }
  }

  /** Removes a table and those under it, each with one line break before and after it. */
  remove(path: string[]): void {
    for (const { range } of this.#tablesIn(path).reverse()) {
      const before = this.#text.slice(0, range[0]);
      const after = this.#text.slice(this.#endOfLine(range[1])).replace(/^\r?\n/, '');
      const isNeeded = after !== '' && !/\n\r?\n$/.test(before);
      this.#text = (isNeeded ? before : before.replace(/\r?\n$/, '')) + after;
    }
  }

  #tablesIn(path: string[]): AST.TOMLTable[] {
    return this.#parse().body[0].body.flatMap((node) =>
      node.type === 'TOMLTable' && path.every((key, index) => node.resolvedKey[index] === key) ? node : [],
    );
  }

  #endOfLine(offset: number): number {
    return offset + this.#text.slice(offset).search(/\r?\n|$/);
  }

  #replace(start: number, end: number, text: string): void {
    this.#text = this.#text.slice(0, start) + text + this.#text.slice(end);
  }

  #parse(): AST.TOMLProgram {
    try {
      return parseTOML(this.#text, { tomlVersion: '1.1' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw refusal(this.name, `it is not valid TOML (${error.message} on line ${error.lineNumber})`);
    }
  }
}
