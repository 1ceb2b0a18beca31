import { pipeline, Readable } from 'node:stream';
import { type CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { SedimentError } from '../../memory/errors.js';
import { importLimits } from '../limits.js';
import { TOO_LONG } from '../text/lines.js';
import { type Column, findColumns, joinTime, roleNamed, whoSpeaks } from './columns.js';
import { label } from './fields.js';
import { damage, type Format, type Item, skip } from './format.js';

const DELIMITERS = [',', ';', '\t', '|'];
const TITLE_ROWS = 30;
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true };

interface Header {
  line: number;
  delimiter: string;
  names: string[];
  columns: Partial<Record<Column, number>>;
}

export const csv: Format = {
  name: 'csv',
  description: 'a table of messages',
  matchesText: ({ head, source }) =>
    !/\.(?:md|markdown)$/i.test(source.name) && findHeader(head) !== undefined,
  async *read(file) {
    const header = findHeader(file.head);
    if (!header) throw new SedimentError('unknown_format', `It has no header row. ${NEEDED_COLUMNS}`);
    const parser = parse({
      ...LENIENT,
      delimiter: header.delimiter,
      max_record_size: importLimits.record,
      info: true,
    });
    let line = header.line;
    try {
      // A failure destroys the parser with its error, so it reaches the loop and not the callback.
      const rows = pipeline(Readable.from(afterLine(file.chunks(), header.line)), parser, () => {});
      for await (const { record, info } of rows) {
        yield* readRow(record, header, `line ${line + 1}`);
        line = header.line + info.lines;
      }
    } catch (error) {
      const code = (error as CsvError).code;
      if (!code?.startsWith('CSV_')) throw error;
      const problem = code === 'CSV_MAX_RECORD_SIZE' ? TOO_LONG : 'a quote opens there and never closes';
      yield damage(`line ${line + 1}`, `${problem}, so the rest of the file was not read`);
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
      const [names = []] = parseAll(text, {
        ...LENIENT,
        delimiter,
        skip_records_with_error: true,
      }) as string[][];
      const columns = findColumns(names);
      if (columns.text === undefined || (columns.speaker ?? columns.role) === undefined) continue;
      return { line: index + 1, delimiter, names, columns };
    }
  }
  return undefined;
}

/** Title rows are free text, whose quotes must not reach the parser. */
async function* afterLine(chunks: AsyncIterable<string>, lines: number): AsyncGenerator<string> {
  let left = lines;
  for await (const chunk of chunks) {
    let start = 0;
    while (left > 0 && start < chunk.length) {
      const end = chunk.indexOf('\n', start);
      start = end === -1 ? chunk.length : end + 1;
      if (end !== -1) left -= 1;
    }
    yield chunk.slice(start);
  }
}

function* readRow(row: string[], { names, columns, delimiter }: Header, where: string): Generator<Item> {
  const filled = row.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (filled === 0) return;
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
    textIsLast && filled > names.length ? row.slice(width - 1, filled).join(`${delimiter} `) : cell('text');
  const role = roleNamed(cell('role'));
  const speaker = cell('speaker') ?? (role ? undefined : cell('role'));
  if (row.length <= (columns.text ?? 0)) return yield damage(where, 'it ends before the text column');
  if (words === undefined) return yield skip('no text');
  if (!role && speaker === undefined) return yield damage(where, 'it has neither a role nor a speaker');
  yield {
    type: 'entry',
    where,
    ...whoSpeaks(role, speaker),
    conversation: cell('conversation'),
    id: cell('id'),
    text: words,
    at: joinTime(cell('at'), cell('clock')),
  };
}
