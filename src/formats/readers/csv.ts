import { CsvError, parse } from 'csv-parse/sync';
import { SedimentError } from '../../memory/errors.js';
import { importLimits } from '../limits.js';
import {
  type Column,
  findColumns,
  joinTime,
  roleAndName,
  roleNamed,
  strayTimeIn,
} from '../messages/columns.js';
import { label } from '../messages/fields.js';
import { type Line, readLines, TOO_LONG } from '../text/lines.js';
import type { TextFile } from '../text/text-file.js';
import { damage, type Format, type ImportItem, skip, warning } from './format.js';

const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_ROWS = 30;

interface Header {
  line: number;
  delimiter: string;
  names: string[];
  columns: Partial<Record<Column, number>>;
}

export const csv: Format = {
  name: 'csv',
  description: 'a table of messages',
  matchesText: ({ head }) => findHeader(head) !== undefined,
  async *read(file) {
    const header = findHeader(file.head);
    if (!header) throw new SedimentError('unknown_format', `It has no header row. ${NEEDED_COLUMNS}`);
    for await (const { line, cells, problem = '' } of readRows(
      linesAfter(file, header.line),
      header.delimiter,
    )) {
      if (cells) yield* readRow(cells, header, `line ${line}`);
      else yield damage(`line ${line}`, problem);
    }
  },
};

export const NEEDED_COLUMNS =
  'A table needs a column named text, message or content, and one named speaker or role.';

/** Finds the first row that has a text column and a speaker column, trying each delimiter. */
function findHeader(head: string): Header | undefined {
  const lines = head.split('\n', TITLE_ROWS);
  for (const [index, text] of lines.entries()) {
    for (const delimiter of DELIMITERS.filter((each) => text.length < 10_000 && text.includes(each))) {
      const names = cellsOf(text, delimiter) ?? [];
      const columns = findColumns(names);
      if (columns.text === undefined || (columns.speaker ?? columns.role) === undefined) continue;
      return { line: index + 1, delimiter, names, columns };
    }
  }
  return undefined;
}

/** Skips the rows up to the header. They are free text, whose quotes could confuse the parser. */
async function* linesAfter(file: TextFile, header: number): AsyncGenerator<Line> {
  for await (const line of readLines(file.chunks())) if (line.number > header) yield line;
}

function* readRow(
  row: string[],
  { names, columns, delimiter }: Header,
  where: string,
): Generator<ImportItem> {
  const filled = row.findLastIndex((cell) => cell.trim() !== '') + 1;
  // A table that was copied out of a chat keeps its code fence.
  if (filled === 0 || (filled === 1 && row[0]?.trim() === '```')) return;
  if (names.every((name, index) => name.trim() === (row[index] ?? '').trim()))
    return yield skip('not dialogue');
  const width = names.findLastIndex((name) => name.trim() !== '') + 1;
  const textIsLast = columns.text === width - 1;
  if (filled > names.length && !textIsLast) {
    return yield damage(where, `it has ${filled} cells, and the header has ${names.length}`);
  }
  const cell = (column: Column): string | undefined => label(row[columns[column] ?? -1]);
  // Handwritten rows may have unquoted delimiters. If the text is the last column, they are part of it.
  const words =
    textIsLast && filled > names.length
      ? row
          .slice(width - 1, filled)
          .join(delimiter)
          .trim()
      : cell('text');
  const role = roleNamed(cell('role'));
  const speaker = cell('speaker') ?? (role ? undefined : cell('role'));
  if (row.length <= (columns.text ?? 0)) return yield damage(where, 'it ends before the text column');
  if (words === undefined) return yield skip('no text');
  if (!role && speaker === undefined) return yield damage(where, 'it has neither a role nor a speaker');
  const at = joinTime(cell('at'), cell('clock'));
  const stray = at === undefined && strayTimeIn(names.map((name, index) => [name, row[index]]));
  if (stray)
    yield warning(
      `The column ${JSON.stringify(stray.slice(0, 40))} was not taken for the time. Name it "time".`,
    );
  yield {
    type: 'entry',
    where,
    ...roleAndName(role, speaker),
    conversation: cell('conversation'),
    id: cell('id'),
    text: words,
    editedAt: cell('edited'),
    at,
  };
}

interface Row {
  line: number;
  cells?: string[];
  /** Why there are no cells. */
  problem?: string;
}

const UNCLOSED = 'a quote opens and never closes';

/** The cells of one row, or undefined if its quotes make no sense. */
function cellsOf(row: string, delimiter: string): string[] | undefined {
  if (!row.includes('"')) return row.split(delimiter);
  const options = { delimiter, record_delimiter: '\n', relax_quotes: true, skip_records_with_error: true };
  const [trimmed] = parse(row, { ...options, trim: true });
  return trimmed ?? parse(row, options)[0];
}

/**
 * Groups lines into rows. csv-parse alone would let one stray quote swallow all later rows. Here a cell spans lines
 * only if it closes properly, and otherwise only its first line is reported as damaged.
 */
async function* readRows(lines: AsyncIterable<Line>, delimiter: string): AsyncGenerator<Row> {
  let open: { number: number; text: string }[] = [];
  let length = 0;

  function* take({ number, text }: Line): Generator<Row> {
    const state = text === undefined ? 'broken' : quoteState(text, delimiter, open.length > 0);
    if (
      open.length > 0 &&
      (state === 'broken' || length > importLimits.record || open.length > importLimits.lines)
    ) {
      yield* giveUp();
      return yield* take({ number, text });
    }
    if (text === undefined) return yield { line: number, problem: TOO_LONG };
    length = (open.length > 0 ? length : 0) + text.length + 1;
    open.push({ number, text });
    if (state === 'open') return;
    const line = open[0]?.number ?? number;
    const cells = cellsOf(open.map((each) => each.text).join('\n'), delimiter);
    open = [];
    yield cells ? { line, cells } : { line, problem: UNCLOSED };
  }

  function* giveUp(): Generator<Row> {
    const [first, ...rest] = open.splice(0);
    if (first) yield { line: first.number, problem: UNCLOSED };
    // Parse each remaining line by itself, which keeps the time linear.
    for (const { number, text } of rest) {
      const cells = cellsOf(text, delimiter);
      yield cells ? { line: number, cells } : { line: number, problem: UNCLOSED };
    }
  }

  for await (const line of lines) yield* take(line);
  yield* giveUp();
}

/** Whether a line ends inside a quoted cell. `broken` means that a continued cell closes improperly on this line. */
function quoteState(line: string, delimiter: string, continued: boolean): 'open' | 'closed' | 'broken' {
  if (!line.includes('"')) return continued ? 'open' : 'closed';
  try {
    parse(continued ? `"${line}` : line, {
      delimiter,
      ltrim: true,
      rtrim: continued,
      relax_quotes: !continued,
    });
    return 'closed';
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') return 'open';
    return continued && error.column === 0 ? 'broken' : 'closed';
  }
}
