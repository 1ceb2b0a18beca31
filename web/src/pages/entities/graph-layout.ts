import type { Memory, ResultOf } from '../../lib/types.js';

type Entity = ResultOf<'entity'>;
type Other = Pick<Entity, 'id' | 'name' | 'type'>;

/** With this many spokes, names on one ring would touch. */
const CROWD = 9;

/** A neighbouring entity, its relation to the one in the centre, and its position. */
export interface Spoke extends Other {
  /** Absent when the two are only mentioned together. */
  relation?: { label: string; outward: boolean };
  memoryIds: string[];
  x: number;
  y: number;
}

/** Named relations first, then the closest neighbours, one spoke for each entity. */
export function spokesOf({ id, relations, neighbours }: Entity): Spoke[] {
  const spokes = new Map<string, Spoke>();
  for (const { from, to, predicate, memoryId } of relations) {
    const other = from.id === id ? to : from;
    const relation = { label: predicate.replaceAll('_', ' '), outward: from.id === id };
    const spoke = spokes.get(other.id) ?? { ...other, relation, memoryIds: [], x: 0, y: 0 };
    spoke.memoryIds.push(memoryId);
    spokes.set(other.id, spoke);
  }
  for (const other of neighbours) if (!spokes.has(other.id)) spokes.set(other.id, { ...other, x: 0, y: 0 });
  spokes.delete(id);
  return [...spokes.values()];
}

/** Labels a spoke that has no relation with an attribute that links the two entities, such as `lives_in`. */
export function labelled(spoke: Spoke, centre: string, shared: Memory[]): Spoke {
  for (const { id, entity, predicate, value } of shared) {
    if (spoke.relation || !predicate || !spoke.memoryIds.includes(id)) continue;
    const outward = entity === centre && value === spoke.name;
    if (outward || (entity === spoke.name && value === centre)) {
      return { ...spoke, relation: { label: predicate.replaceAll('_', ' '), outward } };
    }
  }
  return spoke;
}

/** Places the spokes on an ellipse with these semi-axes. When crowded, every second unlabelled one is pulled in. */
export function layOut(spokes: Spoke[], halfWidth: number, halfHeight: number): Spoke[] {
  return spokes.map((spoke, index) => {
    // A lone spoke would point straight down, through the name in the middle.
    const angle = spokes.length === 1 ? -Math.PI / 4 : (2 * Math.PI * (index + 0.25)) / spokes.length;
    const reach = spokes.length >= CROWD && !spoke.relation && index % 2 === 1 ? 0.75 : 1;
    return { ...spoke, x: reach * halfWidth * Math.cos(angle), y: reach * halfHeight * Math.sin(angle) };
  });
}
