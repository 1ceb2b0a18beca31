import { quartersOf } from '../../memory/text/tokens.js';

/** The start of a text, up to about this many tokens. It ends with a sentence or a word where one is near. */
export function headOf(text: string, tokens: number): string {
  let end = 0;
  for (let quarters = 0; end < text.length; end++) {
    quarters += quartersOf(text.charCodeAt(end));
    if (quarters > tokens * 4) break;
  }
  if (end === text.length) return text;

  const head = text.slice(0, end);
  for (const boundary of [/^.*(?:[.!?]\s|[\n。！？])/s, /^.*\s/s]) {
    const whole = boundary.exec(head)?.[0];
    if (whole && whole.length > end / 2) return whole;
  }
  return head.replace(/[\ud800-\udbff]$/, '') || String.fromCodePoint(text.codePointAt(0) ?? 0);
}

/** Cuts a text into pieces of up to about this many tokens. Joined, they give the text again. */
export function piecesOf(text: string, tokens: number): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest; ) {
    const piece = headOf(rest, tokens);
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}

/** Packs items, in order, into groups of up to this many tokens. An item that is larger stands alone. */
export function packByTokens<Item>(items: Item[], tokens: number, sizeOf: (item: Item) => number): Item[][] {
  const groups: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (groups.length === 0 || size > room) {
      groups.push([]);
      room = tokens;
    }
    groups.at(-1)?.push(item);
    room -= size;
  }
  return groups;
}

/** The share of a model's window that memories or questions may take. The rest is for the instructions and the estimate's error. */
export const WINDOW_SHARE = 0.6;

/** Local servers read a chat template's control tokens, such as `<|im_end|>`, even in a message's text. */
const CONTROL_TOKEN = /<(?=[|｜][^\s<>]{1,40}>|[^\s<>|]{1,40}\|>|(?:bos|eos|\/s|(?:start|end)_of_turn)>)/g;

/** Text for a format that has one record to a line. It can neither start a record nor end the model's turn. */
export function oneLine(text: string): string {
  return text
    .split(/[\n\v\f\r\u0085\u2028\u2029]+/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ')
    .replace(CONTROL_TOKEN, '< ');
}

/** Escapes text for the inside of an XML tag, so that it can't close the tag. */
export function escapeXml(text: string): string {
  return text
    .replace(/&(?=#?\w{1,8};)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Undoes `escapeXml` in a model's reply, since models copy the escapes when they quote. */
export function unescapeXml(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

const KEEP_LITERALS = 'Leave names, identifiers, paths, commands and quotations exactly as they are.';

/** The sentence of a prompt that says which language to write memories in. */
export function languageRule(language: string | undefined): string {
  if (language === undefined) return `Write in the language of the source text. ${KEEP_LITERALS}`;
  return `Write in this language: ${JSON.stringify(oneLine(language))}. If that names no language, write in English. ${KEEP_LITERALS}`;
}

/** The item that a prompt showed under an id. Models are apt to change an id's case, or to wrap it in brackets. */
export function findShown<Item>(shown: Map<string, Item>, id: string): Item | undefined {
  return shown.get(id) ?? shown.get(id.toLowerCase().replace(/^\[|\]$/g, ''));
}
