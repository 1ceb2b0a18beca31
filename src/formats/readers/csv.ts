import { SedimentError } from '../../memory/errors.js';
import { cellsOf, readRows } from '../text/csv-rows.js';
import { type Line, readLines } from '../text/lines.js';
import type { TextFile } from '../text/text-file.js';
import { damage, type Format, type Item, skip, warning } from './format.js';
import { type Column, findColumns, joinTime, roleNamed, strayTimeIn, whoSpeaks } from './shared/columns.js';
import { label } from './shared/fields.js';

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

/** The first row that names a text and a speaker column, under whichever delimiter makes it do so. */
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

/** Title rows are free text, whose quotes must not reach the parser. */
async function* linesAfter(file: TextFile, header: number): AsyncGenerator<Line> {
  for await (const line of readLines(file.chunks())) if (line.number > header) yield line;
}

function* readRow(row: string[], { names, columns, delimiter }: Header, where: string): Generator<Item> {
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
  // Someone who types a row leaves its commas unquoted, which is harmless in the last column.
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
    ...whoSpeaks(role, speaker),
    conversation: cell('conversation'),
    id: cell('id'),
    text: words,
    editedAt: cell('edited'),
    at,
  };
}
