import { FENCE } from '../../english/prose.js';
import { SedimentError } from '../../memory/errors.js';
import { type Origin, UNNAMED_USER } from '../../memory/vocabulary.js';
import type { InputOf, Item, OperationName, Turn } from '../operations.js';

const TODAY = /^Today is (\S+?)\.?$/i;
const ITEM = /^\[([^\]\s]+)\]\s*(.+)$/s;
const TRAILING_DATE = /^(.*\S) \((\d{4}-\d{2}-\d{2}|unknown)\)$/s;

/** The lines of an input that hold text, read from the top. */
class Lines {
  readonly #lines: { number: number; text: string }[];
  #next = 0;

  constructor(
    private readonly name: OperationName,
    text: string,
  ) {
    this.#lines = text
      .split(/\r\n?|\n/)
      .map((line, index) => ({ number: index + 1, text: line.trim() }))
      .filter((line) => line.text);
    if (this.done) this.fail('some text');
  }

  get done(): boolean {
    return this.#next >= this.#lines.length;
  }

  /** Takes the next line if it matches, and gives the pattern's groups. */
  optional(pattern: RegExp): string[] | undefined {
    const match = this.done ? null : pattern.exec(this.#lines[this.#next]?.text ?? '');
    if (match) this.#next++;
    return match?.slice(1);
  }

  required(pattern: RegExp, example: string): string[] {
    return this.optional(pattern) ?? this.fail(`"${example}"`);
  }

  items(): Item[] {
    const items: Item[] = [];
    while (!this.done) items.push(item(this.required(ITEM, '[f1] text')));
    return items;
  }

  rest(): string[] {
    if (this.done) this.fail('some text');
    return this.#lines.splice(this.#next).map((line) => line.text);
  }

  fail(expected: string): never {
    const line = this.#lines[this.#next];
    const found = line
      ? `line ${line.number} is ${JSON.stringify(line.text.slice(0, 60))}`
      : 'the input ended';
    throw new SedimentError(
      'invalid_input',
      `${this.name.toUpperCase()}: expected ${expected}, but ${found}.`,
    );
  }
}

const PARSERS: { [Name in OperationName]: (lines: Lines, today: string) => InputOf<Name> } = {
  classify: (lines) => ({ text: lines.rest().join(' ') }),
  extract: (lines) => ({ turns: parseDialogue(lines.rest()) }),
  entities: (lines) => ({ text: lines.rest().join(' ') }),
  temporal(lines, fallback) {
    const today = lines.optional(TODAY)?.[0] ?? fallback;
    const event = item(lines.required(/^New event \[([^\]\s]+)\]:\s*(.+)$/is, 'New event [f1]: text'));
    lines.optional(/^Known events:$/i);
    return { today, event, known: lines.items().map(withDate) };
  },
  consolidate: (lines) => ({ memories: lines.items() }),
  compact: (lines) => ({ memories: lines.items() }),
  reconcile(lines) {
    const a = item(lines.required(/^Memory A \[([^\]\s]+)\]:\s*(.+)$/is, 'Memory A [f1]: text'));
    const b = item(lines.required(/^Memory B \[([^\]\s]+)\]:\s*(.+)$/is, 'Memory B [f2]: text'));
    return lines.done ? { a, b } : lines.fail('only two memories');
  },
  query: (lines, fallback) => ({
    today: lines.optional(TODAY)?.[0] ?? fallback,
    question: lines.rest().join(' '),
  }),
  answer(lines) {
    const [question = ''] = lines.required(/^Question:\s*(.+)$/is, 'Question: text');
    lines.optional(/^Memories:$/i);
    return { question, memories: lines.items() };
  },
};

/** Reads an operation's input from its text form. `today` stands in for a missing "Today is" line. */
export function parseTextInput<Name extends OperationName>(
  name: Name,
  text: string,
  today: string = new Date().toISOString().slice(0, 10),
): InputOf<Name> {
  return PARSERS[name](new Lines(name, text), today);
}

function item([id = '', text = '']: string[]): Item {
  return { id, text };
}

function withDate(known: Item): Item {
  const [, text, date] = TRAILING_DATE.exec(known.text) ?? [];
  return text ? { id: known.id, text, ...(date !== 'unknown' && { date }) } : known;
}

const TURN = /^(\p{L}[\p{L}\p{M}\p{N}.'’_-]{0,39}(?: [\p{L}\p{M}\p{N}.'’_-]{1,39}){0,3})(?:: +|：)(.+)$/u;
const LOG_LEVEL = /^(?:trace|debug|info|notice|warn|warning|error|fatal)\b|(?:Error|Exception)$/i;

const ORIGINS = new Map<string, Origin>([
  ['assistant', 'model'],
  ['ai', 'model'],
  ['system', 'instruction'],
  ['tool', 'tool'],
]);

/** Reads `Name: words` lines. Logs, tables and code between them become turns of a tool that has no name. */
function parseDialogue(lines: string[]): Turn[] {
  let fenced = false;
  const turns = lines.map((line): Turn => {
    if (FENCE.test(line)) fenced = !fenced;
    const [, speaker, text] = (!fenced && TURN.exec(line)) || [];
    if (!speaker || !text || LOG_LEVEL.test(speaker)) return { speaker: '', text: line, origin: 'tool' };
    const origin = ORIGINS.get(speaker.toLowerCase());
    return { speaker, text, ...(origin && { origin }) };
  });
  // Text that names no speaker at all is the user's.
  return turns.some(({ speaker }) => speaker) ? turns : [{ speaker: UNNAMED_USER, text: lines.join('\n') }];
}
