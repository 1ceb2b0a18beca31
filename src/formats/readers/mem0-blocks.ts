import type { JsonRecord } from '../text/json-records.js';
import { allLines } from '../text/lines.js';
import type { TextFile } from '../text/text-file.js';
import { label } from './shared/fields.js';
import { readFrontMatter } from './shared/front-matter.js';

/** Whether it is the export of mem0's editor plugin: Markdown, with front matter above each memory. */
export function hasBlocks({ head }: TextFile): boolean {
  return /^---\nid:.*\ncreated_at:.*\ntype:.*\nconfidence:/m.test(head.slice(0, 2_000));
}

/** Each block, as the row that mem0 made it from. */
export async function* readBlocks(file: TextFile): AsyncGenerator<JsonRecord> {
  const lines = await allLines(file.chunks());
  const starts = lines.flatMap((line, at) => (line === '---' && lines[at + 1]?.startsWith('id:') ? at : []));
  for (const [index, start] of starts.entries()) {
    const block = lines.slice(start, starts[index + 1]);
    const { properties, length } = readFrontMatter(block);
    const { id, created_at, categories, ...metadata } = properties;
    const memory = block.slice(length).join('\n');
    yield {
      where: `line ${start + 1}`,
      value: { id, created_at, memory, categories: label(categories)?.split(','), metadata },
    };
  }
}
