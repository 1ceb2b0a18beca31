import { isDeepStrictEqual } from 'node:util';
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { BYTE_ORDER_MARK, refusal, type SettingsDocument } from './settings-document.js';

/** A TOML file in which whole tables are set and removed, and every other line stays as the user wrote it. */
export class TomlDocument implements SettingsDocument {
  readonly #mark: string;
  readonly #lineEnd: string;
  #text: string;

  constructor(
    private readonly name: string,
    source: string,
  ) {
    this.#mark = source.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#text = source.slice(this.#mark.length);
    this.#lineEnd = source.includes('\r\n') ? '\r\n' : '\n';
  }

  get text(): string {
    return this.#mark + this.#text;
  }

  get(path: string[]): unknown {
    return path.reduce<unknown>((value, key) => Object(value)[key], getStaticTOMLValue(this.#parse()));
  }

  /** Refuses a table that is written inline, too: no header can add to one. */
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
      if (!(error instanceof ParseError)) throw error;
      throw refusal(this.name, `it is not valid TOML (${error.message} on line ${error.lineNumber})`);
    }
  }
}
