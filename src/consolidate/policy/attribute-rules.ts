import type { OutputOf } from '../../engine/operations.js';
import type { Registry } from '../../memory/records/predicate.js';
import { seedPredicates } from '../../memory/records/seed-predicates.js';
import { nameKey, type Statement } from '../../memory/records/statement.js';

const SEEDED_ONE = new Set(
  seedPredicates.filter(({ cardinality }) => cardinality === 'one').map(({ name }) => name),
);

export type Verdict = OutputOf<'reconcile'>['verdict'];

/** A statement with every alias replaced by the name that its entity goes by. */
export function underMainNames(statement: Statement, names: Map<string, string>): Statement {
  const aliases = statement.mentions.map(({ name }) => name).filter((name) => names.has(name));
  if (aliases.length === 0) return statement;
  const escaped = aliases
    .sort((a, b) => b.length - a.length)
    .map((alias) => alias.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join('|')})(?![\\p{L}\\p{N}])`, 'gu');
  const rename = (text: string): string => text.replace(pattern, (alias) => names.get(alias) ?? alias);
  const { claim, entity, value } = statement;
  return {
    ...statement,
    claim: rename(claim),
    entity: entity && rename(entity),
    value: value && rename(value),
  };
}

/** What the registry says of an attribute overrules what the wording suggests. */
export function byRegistry(
  verdict: Verdict,
  earlier: Statement,
  later: Statement,
  registry: Registry,
): Verdict {
  const predicate = registry(later.predicate);
  const [entities, values] = (['entity', 'value'] as const).map((part) =>
    [earlier, later].map((statement) => nameKey(statement[part] ?? '')),
  ) as [[string, string], [string, string]];
  const isOneAttribute =
    predicate !== undefined &&
    predicate === registry(earlier.predicate) &&
    entities[0] !== '' &&
    entities[0] === entities[1];
  const differ = !values[0].includes(values[1]) && !values[1].includes(values[0]);
  if (!isOneAttribute || !differ || earlier.negated || later.negated || verdict === 'duplicate')
    return verdict;

  if (predicate.cardinality === 'many') return later.marksChange ? verdict : 'consistent';
  // "I also work at" and "I live in Spain" beside "I live in Seville" stand, though the attribute takes one value.
  const wasRead =
    [earlier, later].some(({ cardinality }) => cardinality !== undefined) && SEEDED_ONE.has(predicate.name);
  return verdict === 'consistent' && !wasRead ? 'supersedes' : verdict;
}

/** A dated event repeats neither an event of another day nor a standing fact, however alike their words. */
export function isAnotherOccasion(a: Statement, b: Statement): boolean {
  const [first, second] = [a, b].map(({ kind, validAt }) =>
    kind === 'event' ? validAt?.slice(0, 10) : undefined,
  );
  if (first && second) return first !== second && a.precision === b.precision;
  return Boolean(first ?? second) && (a.kind !== 'event' || b.kind !== 'event');
}
