import type { Origin } from '../../memory/vocabulary.js';
import { oneLine } from '../../models/language/prompt-text.js';
import type { AnswerSource, InputOf, OperationName } from '../operations.js';

/** A place for a value: `{anything}`, or the `fN` of a handle. */
const SLOT = /\{[^{}]*\}|(?<=\[)fN(?=\])/g;

/** An operation's input as text: fixed lines, and perhaps one line that repeats. */
export interface Template {
  lines: string[];
  repeated?: string;
}

/** The values for a template's slots, in order. A row that is a plain string is printed as it is. */
interface SlotValues {
  values: string[];
  rows?: (string[] | string)[];
}

/** Reads a template as a task card writes it: `\n` parts the lines, and a last line of `...` repeats the one above. */
export function parseTemplate(text: string): Template {
  const lines = text.split(/\\n|\n/);
  if (lines.at(-1) !== '...') return { lines };
  const repeated = lines.at(-2) ?? '';
  return { lines: lines.slice(0, lines.indexOf(repeated)), repeated };
}

export function slotCounts({ lines, repeated = '' }: Template): [fixed: number, repeated: number] {
  return [lines.join('\n').match(SLOT)?.length ?? 0, repeated.match(SLOT)?.length ?? 0];
}

function fillTemplate({ lines, repeated = '' }: Template, { values, rows }: SlotValues): string {
  // An empty list's heading is left out.
  const headed = rows?.length === 0 && !lines.at(-1)?.match(SLOT);
  const fixed = headed ? lines.slice(0, -1) : lines;
  return [
    ...(fixed.length > 0 ? [fill(fixed.join('\n'), values)] : []),
    ...(rows ?? []).map((row) => (typeof row === 'string' ? oneLine(row) : fill(repeated, row))),
  ].join('\n');
}

function fill(text: string, values: string[]): string {
  let next = 0;
  return text.replace(SLOT, () => oneLine(values[next++] ?? ''));
}

/** The text form of each operation's input. A task card brings its own wording, with the same slots. */
export const TEMPLATES: Record<OperationName, Template> = {
  classify: parseTemplate('{text}'),
  extract: parseTemplate('{speaker}: {text}\n...'),
  entities: parseTemplate('{text}'),
  temporal: parseTemplate('Today is {day}.\nNew event [fN]: {text}\nKnown events:\n[fN] {text} ({day})\n...'),
  consolidate: parseTemplate('[fN] {text}\n...'),
  compact: parseTemplate('[fN] {text}\n...'),
  reconcile: parseTemplate('Memory A [fN]: {text}\nMemory B [fN]: {text}'),
  query: parseTemplate('Today is {day}.\n{question}'),
  answer: parseTemplate('Question: {question}\n\nMemories:\n[fN] {text}\n...'),
};

const SLOT_VALUES: { [Name in OperationName]: (input: InputOf<Name>) => SlotValues } = {
  classify: ({ text }) => ({ values: [text] }),
  extract: ({ turns }) => ({
    values: [],
    rows: turns.map(({ speaker, text }) => (speaker ? [speaker, text] : text)),
  }),
  entities: ({ text }) => ({ values: [text] }),
  temporal: ({ today, event, known }) => ({
    values: [dayOf(today), event.id, event.text],
    rows: known.map(({ id, text, date }) => [id, text, date ? dayOf(date) : 'unknown']),
  }),
  consolidate: ({ memories }) => ({ values: [], rows: memories.map(row) }),
  compact: ({ memories }) => ({ values: [], rows: memories.map(row) }),
  reconcile: ({ a, b }) => ({ values: [a.id, a.text, b.id, b.text] }),
  query: ({ today, question }) => ({ values: [dayOf(today), question] }),
  answer: ({ question, memories }) => ({ values: [question], rows: memories.map(row) }),
};

/** Labels for speakers who aren't people, since a tool or an assistant may have a person's name. */
const ORIGIN_LABELS: Partial<Record<Origin, string>> = {
  model: 'assistant',
  tool: 'tool',
  instruction: 'system',
};

export function renderInput<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  template: Template = TEMPLATES[name],
): string {
  return fillTemplate(template, SLOT_VALUES[name](input));
}

/** These lists have no column for a speaker or a date, so both go into the text. */
function row({ id, text: words, speaker, origin, date, outdated }: AnswerSource): string[] {
  const text = outdated ? `No longer true: ${words}` : words;
  const dated = date && !text.includes(dayOf(date)) ? `${text} (${dayOf(date)})` : text;
  const voice = origin && ORIGIN_LABELS[origin];
  const label = speaker && voice && speaker !== voice ? `${speaker} (${voice})` : (speaker ?? voice);
  return [id, label ? `${label}: ${dated}` : dated];
}

function dayOf(time: string): string {
  return time.slice(0, 10);
}
