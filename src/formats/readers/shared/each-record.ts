import { readJsonRecords } from '../../text/json-records.js';
import type { TextFile } from '../../text/text-file.js';
import { damage, type Item } from '../format.js';

/** Reads each sound record of a JSON file with `read`, and reports the others. */
export async function* eachRecord(
  file: TextFile,
  read: (value: unknown, where: string, index: number) => Iterable<Item>,
): AsyncGenerator<Item> {
  let index = 0;
  for await (const { value, where, problem } of readJsonRecords(file)) {
    if (problem === undefined) yield* read(value, where, index++);
    else yield damage(where, problem);
  }
}
