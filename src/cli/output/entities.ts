import type { Entity, EntityDetails } from '../../memory/records/entity.js';
import type { Predicate } from '../../memory/records/predicate.js';
import { details, indent, oneLine, paragraphs, plural, style, table } from './terminal.js';

export function renderEntity({ name, type, aliases, memories }: Entity): string {
  const facts = details(
    type,
    plural(memories, 'memory', 'memories'),
    aliases.length > 0 && `also ${aliases.join(', ')}`,
  );
  return `${style.bold(oneLine(name))} ${style.dim(oneLine(facts))}`;
}

export function renderEntityDetails(entity: EntityDetails): string[] {
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.dim(heading), ...indent(lines)] : [];
  return paragraphs([
    [renderEntity(entity)],
    section(
      'Relations',
      entity.relations.map(
        ({ from, predicate, to, memoryId }) =>
          `${oneLine(`${from.name} → ${predicate} → ${to.name}`)} ${style.dim(memoryId)}`,
      ),
    ),
    section(
      'Mentioned with',
      entity.neighbours.map(
        ({ name, memoryIds }) =>
          `${oneLine(name)} ${style.dim(plural(memoryIds.length, 'memory', 'memories'))}`,
      ),
    ),
  ]);
}

export function renderPredicates(predicates: Predicate[]): string[] {
  return table(
    predicates.map(({ name, aliases, cardinality, temporal, edge, permanence }) => [
      name,
      details(
        cardinality,
        permanence,
        temporal && 'temporal',
        edge && `${edge} edge`,
        aliases.length > 0 && `also ${aliases.join(', ')}`,
      ),
    ]),
  );
}
