import { isEnglish } from '../../english/language.js';
import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import { type Mention, nameKey } from '../../memory/records/statement.js';
import type { Batch, Extraction } from '../../roles.js';
import type { Briefing } from './briefing.js';
import type { Checker } from './checks/checker.js';
import { checkNewFact, checkNewRule, checkRelation } from './checks/new-items.js';
import { checkItems } from './checks/rejection.js';
import { doubtCorrected, settleDoubts } from './checks/settle-doubts.js';
import { withinBatch } from './checks/succession.js';
import { checkConfirmation, checkUpdate } from './checks/updates.js';
import { joinExtractions } from './local-extractor.js';
import {
  confirmationSchema,
  entitySchema,
  newFactSchema,
  newRuleSchema,
  type Reply,
  relationSchema,
  TIE_TOLD_BY,
  updatedFactSchema,
} from './reply.js';

const MOST_ALIASES = 5;

/** What a reply yields, and the entities that it found. */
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
    candidates: withinBatch(candidates, checker.briefing),
    rejected,
    mentions: mentionsIn(reply, checker.briefing),
  };
}

/** Only names that were said count. */
function mentionsIn({ entities }: Reply, { passages }: Briefing): Mention[] {
  const said = nameKey([...passages.values()].map(({ text }) => text).join('\n'));
  const isSaid = (name: string): boolean => said.includes(nameKey(name));
  return (entities ?? [])
    .flatMap((entity) => entitySchema.safeParse(entity).data ?? [])
    .filter(({ name }) => isSaid(name))
    .map((entity) => ({ ...entity, aliases: entity.aliases.filter(isSaid).slice(0, MOST_ALIASES) }));
}

/** A reply's facts and ties together. One in the plain four-list format has no ties, so the local engine reads those. */
export async function joinRelations(
  checker: Checker,
  batch: Batch,
  reply: Reply,
  checked: CheckedReply,
): Promise<Extraction> {
  const local = reply.relations ? [] : await readTies(checker, batch);
  const isTie = ({ draft }: NewCandidate): boolean => draft.kind === 'relation';
  const ties = [...checked.candidates.filter(isTie), ...local];
  // A fact such as "employer: Tidewell" stands for the tie that it tells, and replaces what that would have.
  const facts = checked.candidates
    .filter((candidate) => !isTie(candidate))
    .map((fact) => {
      const inherited = ties.flatMap((tie) => (tells(fact, tie) ? (tie.follows ?? []) : []));
      return { ...fact, follows: [...new Set([...(fact.follows ?? []), ...inherited])] };
    });
  const untold = ties.filter((tie) => !facts.some((fact) => tells(fact, tie)));
  const joined = joinExtractions(batch.episodes, [{ ...checked, candidates: [...facts, ...untold] }]);
  const named = local
    .flatMap(({ draft }) => draft.mentions ?? [])
    .map((mention) => ({ aliases: [], ...mention }));
  return withMentions(joined, [...checked.mentions, ...named]);
}

async function readTies({ workspace, briefing, signal }: Checker, batch: Batch): Promise<NewCandidate[]> {
  const { candidates } = await workspace.engine.local.extract(workspace, batch, { signal });
  return candidates.filter(
    ({ draft }) => briefing.registry(draft.predicate)?.edge === 'structural' && isEnglish(draft.claim),
  );
}

function tells({ draft, hold }: NewCandidate, { draft: tie }: NewCandidate): boolean {
  return (
    !hold &&
    !tie.negated &&
    draft.entity === tie.entity &&
    TIE_TOLD_BY.get(draft.predicate ?? '') === tie.predicate &&
    nameKey(draft.value ?? '') === nameKey(tie.value ?? '')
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
