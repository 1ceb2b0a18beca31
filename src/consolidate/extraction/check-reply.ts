import { isEnglish } from '../../english/language.js';
import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import { type Mention, nameKey } from '../../memory/records/statement.js';
import type { Batch, Extraction } from '../../roles.js';
import type { Checker } from './checks/checker.js';
import { checkNewFact, checkNewRule, checkRelation } from './checks/new-items.js';
import { checkItems } from './checks/rejection.js';
import { doubtCorrected, settleDoubts } from './checks/settle-doubts.js';
import { withinBatch } from './checks/succession.js';
import { checkConfirmation, checkUpdate } from './checks/updates.js';
import type { ExtractionInput } from './input.js';
import { joinExtractions } from './local-extractor.js';
import {
  confirmationSchema,
  entitySchema,
  newFactSchema,
  newRuleSchema,
  RELATION_ATTRIBUTES,
  type Reply,
  relationSchema,
  updatedFactSchema,
} from './reply.js';

const MOST_ALIASES = 5;

/** A reply's candidates and rejections, and the entities that it lists. */
export type CheckedReply = Pick<Extraction, 'candidates' | 'rejected'> & { mentions: Mention[] };

/** Turns a reply into candidates. An item that breaks a rule is rejected with its reason, and the rest go on. */
export async function checkReply(checker: Checker, reply: Reply): Promise<CheckedReply> {
  const confirmations = [...new Set(reply.confirmations)];
  const lists = [
    await checkItems(checker, 'new_facts', reply.new_facts, newFactSchema, checkNewFact),
    await checkItems(checker, 'updated_facts', reply.updated_facts, updatedFactSchema, checkUpdate),
    await checkItems(checker, 'new_rules', reply.new_rules, newRuleSchema, checkNewRule),
    await checkItems(checker, 'relations', reply.relations, relationSchema, checkRelation),
    await checkItems(checker, 'confirmations', confirmations, confirmationSchema, checkConfirmation),
  ];
  const proposed = await doubtCorrected(
    checker,
    lists.flatMap((list) => list.proposed),
  );
  const { candidates, rejected } = await settleDoubts(checker, {
    proposed,
    rejected: lists.flatMap((list) => list.rejected),
  });
  return {
    candidates: withinBatch(candidates, checker.input),
    rejected,
    mentions: mentionsIn(reply, checker.input),
  };
}

/** The reply's entities, without the names and aliases that no passage contains. */
function mentionsIn({ entities }: Reply, { passages }: ExtractionInput): Mention[] {
  const said = nameKey([...passages.values()].map(({ text }) => text).join('\n'));
  const isSaid = (name: string): boolean => said.includes(nameKey(name));
  return (entities ?? [])
    .flatMap((entity) => entitySchema.safeParse(entity).data ?? [])
    .filter(({ name }) => isSaid(name))
    .map((entity) => ({ ...entity, aliases: entity.aliases.filter(isSaid).slice(0, MOST_ALIASES) }));
}

/** Merges a reply's facts and relations. If it has no `relations` list, the local engine extracts those. */
export async function joinRelations(
  checker: Checker,
  batch: Batch,
  reply: Reply,
  checked: CheckedReply,
): Promise<Extraction> {
  const local = reply.relations ? [] : await readRelations(checker, batch);
  const isRelation = ({ draft }: NewCandidate): boolean => draft.kind === 'relation';
  const relations = [...checked.candidates.filter(isRelation), ...local];
  // A fact such as "employer: Tidewell" is kept in place of the relation that says the same, and replaces the memories
  // that the relation would have.
  const facts = checked.candidates
    .filter((candidate) => !isRelation(candidate))
    .map((fact) => {
      const inherited = relations.flatMap((relation) =>
        statesRelation(fact, relation) ? (relation.follows ?? []) : [],
      );
      return { ...fact, follows: [...new Set([...(fact.follows ?? []), ...inherited])] };
    });
  const others = relations.filter((relation) => !facts.some((fact) => statesRelation(fact, relation)));
  const joined = joinExtractions(batch.episodes, [{ ...checked, candidates: [...facts, ...others] }]);
  const named = local
    .flatMap(({ draft }) => draft.mentions ?? [])
    .map((mention) => ({ aliases: [], ...mention }));
  return withMentions(joined, [...checked.mentions, ...named]);
}

async function readRelations({ workspace, input, signal }: Checker, batch: Batch): Promise<NewCandidate[]> {
  const { candidates } = await workspace.engine.local.extract(workspace, batch, { signal });
  return candidates.filter(
    ({ draft }) => input.registry(draft.predicate)?.edge === 'structural' && isEnglish(draft.claim),
  );
}

function statesRelation({ draft, hold }: NewCandidate, { draft: relation }: NewCandidate): boolean {
  return (
    !hold &&
    !relation.negated &&
    draft.entity === relation.entity &&
    RELATION_ATTRIBUTES.get(draft.predicate ?? '') === relation.predicate &&
    nameKey(draft.value ?? '') === nameKey(relation.value ?? '')
  );
}

/** Gives each candidate the entities that its claim names. */
function withMentions(extraction: Extraction, mentions: Mention[]): Extraction {
  const distinct = [...new Map(mentions.map((mention) => [nameKey(mention.name), mention])).values()];
  const candidates = extraction.candidates.map((candidate) => {
    const words = ` ${nameKey(candidate.draft.claim).replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
    const named = distinct.filter(({ name }) => {
      const key = nameKey(name)
        .replace(/[^\p{L}\p{N}]+/gu, ' ')
        .trim();
      return words.includes(/^[a-z]/.test(key) ? ` ${key} ` : key);
    });
    return candidate.draft.mentions
      ? candidate
      : { ...candidate, draft: { ...candidate.draft, mentions: named.slice(0, limits.mentions) } };
  });
  return { ...extraction, candidates };
}
