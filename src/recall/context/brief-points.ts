import { listMemories } from '../../ledger/list-memories.js';
import type { Workspace } from '../../workspace.js';
import { timesOf } from '../recall.js';
import type { ParsedContextOptions } from '../recall-schemas.js';
import { memoryLine } from './lines.js';
import type { Line } from './sheet.js';

const LISTED = 50;

/** A point of the standing brief, and the memories that it tells of. */
export interface Point {
  line: Line;
  memoryIds: string[];
}

/** What a reader should know whatever the question is, the most important first. */
export async function briefPoints(workspace: Workspace, options: ParsedContextOptions): Promise<Point[]> {
  if (options.standing === false || options.only === 'episodes') return [];
  const { items } = await listMemories(workspace, {
    ...timesOf(options),
    where: options.where,
    limit: LISTED,
  });
  return items
    .filter(({ vitality }) => vitality !== 'dormant')
    .sort((a, b) => b.importance * b.strength - a.importance * a.strength)
    .map((memory) => {
      const line = memoryLine(memory);
      const plain = !line.episode && line.section === 'memories';
      return { line: plain ? { ...line, section: 'brief' } : line, memoryIds: [memory.id] };
    });
}
