import { z } from 'zod';
import { isModelFailure } from '../../../memory/errors.js';
import { limits } from '../../../memory/limits.js';
import type { NewCandidate } from '../../../memory/records/candidate.js';
import { predicateKey } from '../../../memory/records/predicate.js';
import { type Draft, type Mention, nameKey } from '../../../memory/records/statement.js';
import { entityTypes } from '../../../memory/vocabulary.js';
import type { LanguageModel } from '../../../models/language/language-model.js';
import { looseEnum } from '../../../models/language/loose-enum.js';
import type { Extraction } from '../../../roles.js';
import type { Workspace } from '../../../workspace.js';
import { type Briefing, isFirstHand } from './briefing.js';
import { checkItems } from './checks/check-items.js';
import type { Checker } from './checks/checker.js';
import { claimOf } from './checks/claim.js';
import { quoted, Rejection } from './checks/rejection.js';
import { repeatedTie, replacedBy } from './checks/succession.js';
import { names } from './checks/wording.js';
import { relationsPrompt } from './prompt/relations-prompt.js';
import { renderForRelations } from './prompt/render-briefing.js';
import { evidenceIdsSchema } from './reply.js';

const label = z.string().trim().min(1).max(limits.name);

const relationSchema = z.object({
  evidence_episode_ids: evidenceIdsSchema.optional(),
  head: label,
  type: label,
  tail: label,
  content: z.string().trim().max(limits.claim).nullish(),
  ended: z.boolean().nullish(),
});

const entityName = z.string().trim().max(limits.name);

const replySchema = z.object({
  entities: z.array(
    z.object({
      name: entityName,
      type: looseEnum(entityTypes).catch('other'),
      aliases: z.array(entityName).default([]),
    }),
  ),
  relations: z.array(z.unknown()),
});

export const requestedRelationsSchema = z.object({
  entities: z.array(z.object({ name: z.string(), type: z.enum(entityTypes), aliases: z.array(z.string()) })),
  relations: z.array(relationSchema.extend({ content: z.string(), ended: z.boolean() })),
});

export type Relations = Extraction & { mentions: Mention[] };

/** The ENTITIES step on a batch: the only way in for structural edges, and the source of entities' types. */
export async function findRelations(
  workspace: Workspace,
  model: LanguageModel,
  checker: Checker,
  signal?: AbortSignal,
): Promise<Relations> {
  const { briefing } = checker;
  let reply: z.infer<typeof replySchema>;
  try {
    reply = await model.json({
      purpose: 'entities',
      system: relationsPrompt(workspace.settings),
      user: renderForRelations(briefing),
      schema: replySchema,
      requested: requestedRelationsSchema,
      signal,
    });
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    // The batch's facts are good and paid for, and the local engine can do this part.
    const local = await findRelationsLocally(workspace, briefing, signal);
    return { ...local, notices: [`Relations were read by the local engine. ${error.message}`] };
  }

  const said = nameKey([...briefing.passages.values()].map(({ text }) => text).join('\n'));
  const isSaid = (name: string): boolean => name !== '' && said.includes(nameKey(name));
  const mentions = reply.entities
    .filter(({ name }) => isSaid(name))
    .map((entity) => ({ ...entity, aliases: entity.aliases.filter(isSaid).slice(0, 5) }));
  const checked = await checkItems('relations', reply.relations, relationSchema, (relation) =>
    checkRelation(checker, relation),
  );
  return {
    ...checked,
    candidates: withoutImpliedEndings(checked.candidates, briefing),
    notices: [],
    mentions,
  };
}

/** The structural edges that the local engine finds, for when no model is to be asked. */
export async function findRelationsLocally(
  workspace: Workspace,
  { passages, context, registry }: Briefing,
  signal?: AbortSignal,
): Promise<Relations> {
  const episodes = [...new Set([...passages.values()].map(({ episode }) => episode))];
  const batch = { episodes, context: context.map(({ episode }) => episode) };
  const { candidates } = await workspace.engine.local.extract(workspace, batch, { signal });
  return {
    candidates: candidates.filter(({ draft }) => registry(draft.predicate)?.edge === 'structural'),
    rejected: [],
    notices: [],
    mentions: candidates
      .flatMap(({ draft }) => draft.mentions ?? [])
      .map((mention) => ({ aliases: [], ...mention })),
  };
}

async function checkRelation(
  checker: Checker,
  relation: z.infer<typeof relationSchema>,
): Promise<NewCandidate | undefined> {
  const { passages, registry } = checker.briefing;
  const registered = registry(relation.type);
  // An attribute such as lives_in is a fact, and the other call has had its say on those.
  if (registered && registered.edge !== 'structural') return undefined;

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
  const { claim } = claimOf({ content: relation.content || (ended ? `No longer so: ${plain}` : plain) }, {});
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
  const candidate = await checker.candidate(
    draft,
    checker.evidence(claim, ids),
    replacedBy(checker.briefing, draft),
  );
  return { ...candidate, confirms: repeatedTie(checker.briefing, draft) };
}

/** Where only one tie can hold, a new one says that the old has ended. The ending must not then outlast it. */
function withoutImpliedEndings(candidates: NewCandidate[], { registry }: Briefing): NewCandidate[] {
  return candidates.filter(({ draft: ended }) => {
    const succeeds = ({ draft, hold }: NewCandidate): boolean =>
      !draft.negated &&
      !hold &&
      draft.entity === ended.entity &&
      draft.predicate === ended.predicate &&
      draft.value !== ended.value;
    return !(ended.negated && registry(ended.predicate)?.cardinality === 'one' && candidates.some(succeeds));
  });
}
