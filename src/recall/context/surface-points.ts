import { listMemories } from '../../ledger/listings.js';
import type { CitedPoint } from '../../ledger/surfaces.js';
import { filtersOf, isFiltered } from '../../memory/records/filters.js';
import type { Memory } from '../../memory/records/memory.js';
import { CAUTION_WORDS, cautionsOf, MEMORIES_LISTED, pointOf } from '../../memory/records/surface.js';
import type { Workspace } from '../../workspace.js';
import { readSurface } from '../read-surface.js';
import { timesOf } from '../recall.js';
import type { ParsedContextOptions } from '../recall-schemas.js';
import { dayOf, memoryLine } from './lines.js';
import type { Line } from './sheet.js';

/** A point of the surface, and the memories that it tells of. */
export interface Point {
  line: Line;
  memories: Memory[];
}

/** What a reader should know whatever the question is, the most important first. */
export async function surfacePoints(workspace: Workspace, options: ParsedContextOptions): Promise<Point[]> {
  if (options.surface === false || options.only === 'episodes') return [];
  const { now, asOf, knownAt } = timesOf(options);

  // The surface tells of the whole present, so a narrower reader gets the latest claims that it may see.
  if (asOf !== undefined || knownAt !== undefined || isFiltered(options)) {
    const { items } = await listMemories(workspace, {
      now,
      asOf,
      knownAt,
      ...filtersOf(options),
      limit: MEMORIES_LISTED,
    });
    return items
      .filter(({ vitality }) => vitality !== 'dormant')
      .sort((a, b) => b.importance * b.strength - a.importance * a.strength)
      .map(claimPoint);
  }
  const clock = now === undefined ? workspace.clock : (): Date => new Date(now);
  return (await readSurface({ ...workspace, clock })).points.map(surfacePoint);
}

function claimPoint(memory: Memory): Point {
  const line = memoryLine(memory);
  const plain = !line.episode && line.section === 'memories';
  return { line: plain ? { ...line, section: 'surface' } : line, memories: [memory] };
}

function surfacePoint({ text, memories }: CitedPoint): Point {
  const [first] = memories;
  if (first && memories.length === 1 && pointOf(first).text === text) return claimPoint(first);
  const notes = [dayOf(memories), ...cautionsOf(memories).map((caution) => CAUTION_WORDS[caution])];
  return {
    line: { section: 'surface', text: `${text} (${notes.join('; ')})` },
    memories,
  };
}
