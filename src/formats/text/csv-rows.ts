import { CsvError, parse } from 'csv-parse/sync';
import { importLimits } from '../limits.js';
import { type Line, TOO_LONG } from './lines.js';

export interface Row {
  line: number;
  cells?: string[];
  /** Why there are no cells. */
  problem?: string;
}

const UNCLOSED = 'a quote opens and never closes';

/** The cells of one row, or undefined if its quotes make no sense. */
export function cellsOf(row: string, delimiter: string): string[] | undefined {
  if (!row.includes('"')) return row.split(delimiter);
  const options = { delimiter, record_delimiter: '\n', relax_quotes: true, skip_records_with_error: true };
  const [trimmed] = parse(row, { ...options, trim: true });
  return trimmed ?? parse(row, options)[0];
}

/**
 * Gathers lines into rows. A parser left to itself would let one stray quote swallow the rows after it, so a
 * cell runs on only if it later closes as a cell should. Otherwise its first line alone is damaged.
 */
export async function* readRows(lines: AsyncIterable<Line>, delimiter: string): AsyncGenerator<Row> {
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
    // Each is judged alone, which keeps the reading linear.
    for (const { number, text } of rest) {
      const cells = cellsOf(text, delimiter);
      yield cells ? { line: number, cells } : { line: number, problem: UNCLOSED };
    }
  }

  for await (const line of lines) yield* take(line);
  yield* giveUp();
}

/** Whether a line ends within a quoted cell. `broken` is for a cell that ran on to here and closes wrongly. */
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
