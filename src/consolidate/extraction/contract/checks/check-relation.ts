import { predicateKey } from '../../../../memory/records/predicate.js';
import { type Draft, nameKey } from '../../../../memory/records/statement.js';
import { isFirstHand } from '../briefing.js';
import type { Relation } from '../reply.js';
import type { Checker, Proposed } from './checker.js';
import { claimOf } from './claim.js';
import { findEvidence } from './evidence.js';
import { quoted, Rejection } from './rejection.js';
import { repeatedTie, succession } from './succession.js';
import { names } from './wording.js';

/** The only way in for a structural edge. */
export async function checkRelation(checker: Checker, relation: Relation): Promise<Proposed> {
  const { passages, registry } = checker.briefing;
  const registered = registry(relation.type);
  if (registered && registered.edge !== 'structural')
    throw new Rejection(`${quoted(relation.type)} is no standing tie, and belongs in new_facts`);

  const naming = [...passages].filter(
    ([, passage]) => isFirstHand(passage) && names(passage.text, relation.tail),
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
  const { briefing } = checker;
  const evidence = findEvidence(briefing, claim, { quote: relation.quote, evidence_episode_ids: ids });
  const { follows, marked } = succession(briefing, draft, relation.replaces);
  return checker.propose(marked, evidence, { follows, confirms: repeatedTie(briefing, draft) });
}
