import { predicateKey } from '../../../memory/records/predicate.js';
import { type Draft, nameKey } from '../../../memory/records/statement.js';
import { unescapeXml } from '../../../models/language/prompt-text.js';
import { isFirstHand } from '../input.js';
import { NARRATIVE_PREDICATES, type NewFact, type NewRule, type Relation } from '../reply.js';
import type { Checker, Proposed } from './checker.js';
import { claimOf } from './claim.js';
import { findEvidence } from './evidence.js';
import { lookUp, quoted, Rejection } from './rejection.js';
import { readsAsOnlyValue, repeatedRelation, succession } from './succession.js';
import { timeOfAttribute, timeOfEvent } from './valid-time.js';
import { mentions } from './wording.js';

/** A predicate whose name suggests a relation, such as `mentor_of`. */
const RELATIONAL = /_(?:of|to|with|at|for|by)$/;

export async function checkNewFact(checker: Checker, fact: NewFact): Promise<Proposed> {
  const { entities, registry } = checker.input;
  const registered = registry(fact.predicate);
  const predicate = registered?.name ?? predicateKey(fact.predicate);
  if (!predicate) throw new Rejection('predicate: has no letters');

  const ids = fact.evidence_episode_ids;
  const entity = fact.entity_id
    ? lookUp(entities, fact.entity_id, 'entity_id').name
    : subjectOf(checker, fact);
  const objectEntity = checkEdge(checker, fact, predicate);
  const { claim, value } = claimOf(fact, { entity, predicate, objectEntity }, checker.textOf(ids));
  const evidence = findEvidence(checker.input, claim, fact);

  // On a registered attribute, `valid_at` says since when the value holds. On any other fact, it dates an event.
  const isAttribute = registered !== undefined && !registered.temporal && !registered.edge;
  const { time, doubt } = isAttribute
    ? await timeOfAttribute(fact.valid_at, claim, evidence)
    : await timeOfEvent(checker.input, { ...fact, content: claim }, evidence);
  const isTemporal = !isAttribute && time !== undefined;

  const plainKind = fact.kind === undefined || fact.kind === 'event' ? 'fact' : fact.kind;
  const draft: Draft = {
    kind: isTemporal && plainKind === 'fact' ? 'event' : plainKind,
    claim,
    entity,
    predicate,
    value,
    objectEntity,
    ...time,
    ...((isTemporal || (!registered && fact.kind === 'event')) && {
      cardinality: 'many',
      marksChange: false,
    }),
    permanence: fact.permanence,
    importance: (fact.importance ?? 5) / 10,
    tags: tagsOf(fact),
  };
  // An unknown predicate takes many values, unless the wording shows otherwise, as "my favourite colour" does.
  if (!registered && !draft.cardinality && readsAsOnlyValue(draft, evidence.stated[0].text))
    draft.cardinality = 'one';
  const { follows, marked } = succession(checker.input, draft, fact.replaces);
  return checker.propose(marked, evidence, { follows, doubt });
}

export function checkNewRule(checker: Checker, rule: NewRule): Promise<Proposed> {
  const claim = unescapeXml(rule.content);
  const draft: Draft = { kind: 'rule', claim, permanence: 'stable', tags: tagsOf(rule) };
  const { follows, marked } = succession(checker.input, draft, rule.replaces);
  return checker.propose(marked, findEvidence(checker.input, claim, rule), { follows });
}

/**
 * A fact's entity. Models sometimes give a topic, such as "Diet", as the subject. If neither the sentence nor its
 * episodes name the subject, the speaker who opens the sentence is used.
 */
function subjectOf(checker: Checker, { subject, content, evidence_episode_ids: ids }: NewFact): string {
  const entity = checker.resolve(subject, ids);
  const isNamed = checker.speakers.includes(entity) || mentions(`${content}\n${checker.textOf(ids)}`, entity);
  return (isNamed ? undefined : checker.speakers.find((name) => content.startsWith(`${name} `))) ?? entity;
}

/** Gives the object of one of the `NARRATIVE_PREDICATES`, and rejects any other fact that links two entities. */
function checkEdge({ input }: Checker, fact: NewFact, predicate: string): string | undefined {
  const registered = input.registry(predicate);
  if (NARRATIVE_PREDICATES.includes(predicate)) {
    if (!fact.entity_id || !fact.object_entity_id) {
      throw new Rejection(`${predicate} needs both entity_id and object_entity_id`);
    }
    const object = lookUp(input.entities, fact.object_entity_id, 'object_entity_id');
    if (nameKey(object.name) === nameKey(lookUp(input.entities, fact.entity_id, 'entity_id').name)) {
      throw new Rejection(`${predicate} needs two different entities`);
    }
    return object.name;
  }

  const pointsAtEntity = [...input.entities.values()].some(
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

/** Checks an item of `relations`, the only list that may hold a lasting link between two entities. */
export async function checkRelation(checker: Checker, relation: Relation): Promise<Proposed> {
  const { passages, registry } = checker.input;
  const registered = registry(relation.type);
  if (registered && registered.edge !== 'structural')
    throw new Rejection(`${quoted(relation.type)} is not a lasting relation, and belongs in new_facts`);

  const naming = [...passages].filter(
    ([, passage]) => isFirstHand(passage) && mentions(passage.text, relation.tail),
  );
  const ids = relation.evidence_episode_ids ?? naming.map(([id]) => id);
  const predicate = registered?.name ?? predicateKey(relation.type);
  const [entity, objectEntity] = [checker.resolve(relation.head, ids), checker.resolve(relation.tail, ids)];
  if (!predicate || nameKey(entity) === nameKey(objectEntity)) {
    throw new Rejection(`${quoted(relation.type)} does not join two entities`);
  }
  const ended = relation.ended === true;
  const plain = claimOf({ content: objectEntity }, { entity, predicate }).claim;
  const { claim } = claimOf({ content: relation.content ?? (ended ? `No longer so: ${plain}` : plain) }, {});
  const draft: Draft = {
    kind: 'relation',
    claim,
    entity,
    predicate,
    value: objectEntity,
    objectEntity,
    importance: 0.7,
    negated: ended,
    ...(ended && { marksChange: true }),
  };
  const { input } = checker;
  const evidence = findEvidence(input, claim, { quote: relation.quote, evidence_episode_ids: ids });
  const { follows, marked } = succession(input, draft, relation.replaces);
  return checker.propose(marked, evidence, { follows, confirms: repeatedRelation(input, draft) });
}
