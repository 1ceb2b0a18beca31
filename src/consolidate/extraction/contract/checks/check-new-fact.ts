import type { NewCandidate } from '../../../../memory/records/candidate.js';
import { predicateKey } from '../../../../memory/records/predicate.js';
import { type Draft, nameKey } from '../../../../memory/records/statement.js';
import { unescapeXml } from '../../../../models/language/escape-text.js';
import { NARRATIVE_PREDICATES, type NewFact, type NewRule } from '../reply.js';
import type { Checker } from './checker.js';
import { claimOf } from './claim.js';
import { lookUp, quoted, Rejection } from './rejection.js';
import { readsAsOnlyValue, replacedBy } from './succession.js';
import { groundTime } from './valid-time.js';

/** A predicate that reads as a tie, as `mentor_of` does. */
const RELATIONAL = /_(?:of|to|with|at|for|by)$/;

export async function checkNewFact(checker: Checker, fact: NewFact): Promise<NewCandidate> {
  const { entities, registry } = checker.briefing;
  const registered = registry(fact.predicate);
  const predicate = registered?.name ?? predicateKey(fact.predicate);
  if (!predicate) throw new Rejection('predicate: has no letters');

  const ids = fact.evidence_episode_ids;
  const entity = fact.entity_id
    ? lookUp(entities, fact.entity_id, 'entity_id').name
    : checker.resolve(fact.subject, ids);
  const objectEntity = checkEdge(checker, fact, predicate);
  const { claim, value } = claimOf(fact, { entity, predicate, objectEntity }, checker.textOf(ids));
  const evidence = checker.evidence(claim, ids);

  // A time on a registered attribute says since when it holds. On anything else, it makes an observation.
  const isAttribute = registered !== undefined && !registered.temporal && !registered.edge;
  const isTemporal =
    !isAttribute && (registered?.temporal || fact.kind === 'event' || fact.valid_at !== undefined);
  const time = fact.valid_at === undefined ? undefined : await groundTime(fact.valid_at, claim, evidence);
  if (isTemporal && !time) {
    throw new Rejection(
      fact.valid_at === undefined
        ? 'valid_at: a temporal fact needs one'
        : `valid_at: ${quoted(fact.valid_at)} is neither stated in the episode nor the time of what it tells`,
    );
  }

  const plainKind = fact.kind === undefined || fact.kind === 'event' ? 'fact' : fact.kind;
  const draft: Draft = {
    kind: isTemporal && plainKind === 'fact' ? 'event' : plainKind,
    claim,
    entity,
    predicate,
    value,
    objectEntity,
    ...time,
    ...(isTemporal && { cardinality: 'many', marksChange: false }),
    permanence: fact.permanence,
    importance: (fact.importance ?? 5) / 10,
    tags: tagsOf(fact),
  };
  // An unknown predicate takes many values, unless the wording shows otherwise, as "my favourite colour" does.
  if (!registered && !isTemporal && readsAsOnlyValue(draft, evidence.stated[0].text))
    draft.cardinality = 'one';
  return checker.candidate(draft, evidence, replacedBy(checker.briefing, draft));
}

export function checkNewRule(checker: Checker, rule: NewRule): Promise<NewCandidate> {
  const claim = unescapeXml(rule.content);
  const draft: Draft = { kind: 'rule', claim, permanence: 'stable', tags: tagsOf(rule) };
  return checker.candidate(draft, checker.evidence(claim, rule.evidence_episode_ids));
}

/** Gives the other end of a narrative edge, and refuses every other edge, however it is written. */
function checkEdge({ briefing }: Checker, fact: NewFact, predicate: string): string | undefined {
  const registered = briefing.registry(predicate);
  if (NARRATIVE_PREDICATES.includes(predicate)) {
    if (!fact.entity_id || !fact.object_entity_id) {
      throw new Rejection(`${predicate} needs both entity_id and object_entity_id`);
    }
    const object = lookUp(briefing.entities, fact.object_entity_id, 'object_entity_id');
    if (nameKey(object.name) === nameKey(lookUp(briefing.entities, fact.entity_id, 'entity_id').name)) {
      throw new Rejection(`${predicate} needs two different entities`);
    }
    return object.name;
  }

  const pointsAtEntity = [...briefing.entities.values()].some(
    ({ name, type }) =>
      (type === 'person' || type === 'organization') && nameKey(name) === nameKey(fact.value ?? fact.content),
  );
  if (
    registered?.edge === 'structural' ||
    (!registered && RELATIONAL.test(predicate) && pointsAtEntity && !fact.valid_at)
  ) {
    throw new Rejection(`${quoted(predicate)} is a structural edge, which is not a fact`);
  }
  if (fact.object_entity_id) {
    throw new Rejection(`object_entity_id: only ${NARRATIVE_PREDICATES.join(', ')} may have one`);
  }
  return undefined;
}

function tagsOf({ tags = [] }: { tags?: string[] }): string[] {
  return [...new Set(tags)].filter(Boolean);
}
