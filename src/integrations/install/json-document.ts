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
import { BYTE_ORDER_MARK, refusal, type SettingsDocument } from './settings-document.js';

/** JSON, with the comments and trailing commas that clients allow. */
export class JsonDocument implements SettingsDocument {
  readonly #mark: string;
  #text: string;

  constructor(
    private readonly name: string,
    source: string,
  ) {
    this.#mark = source.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#text = source.trim() === '' ? '{}\n' : source.slice(this.#mark.length);
    this.expect([], 'object');
  }

  get text(): string {
    return this.#mark + this.#text;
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
    // The library's own removal takes the neighbours' comments with it.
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
