import { type Mention, nameKey } from '../../../memory/records/statement.js';
import type { Extraction } from '../../../roles.js';
import type { Briefing } from './briefing.js';
import { checkConfirmation } from './checks/check-confirmation.js';
import { checkItems } from './checks/check-items.js';
import { checkNewFact, checkNewRule } from './checks/check-new-fact.js';
import { checkRelation } from './checks/check-relation.js';
import { checkUpdate } from './checks/check-update.js';
import type { Checker } from './checks/checker.js';
import { doubtCorrected } from './checks/corrections.js';
import { settleDoubts } from './checks/settle-doubts.js';
import { withinBatch } from './checks/succession.js';
import {
  confirmationSchema,
  entitySchema,
  newFactSchema,
  newRuleSchema,
  type Reply,
  relationSchema,
  updatedFactSchema,
} from './reply.js';

const MOST_ALIASES = 5;

/** What a reply yields, and the entities that it found. */
export type CheckedReply = Pick<Extraction, 'candidates' | 'rejected'> & { mentions: Mention[] };

/** Turns a reply into candidates. An item that breaks a rule is rejected with its reason, and the rest go on. */
export async function checkReply(checker: Checker, reply: Reply): Promise<CheckedReply> {
  const confirmations = [...new Set(reply.confirmations)];
  const lists = [
    await checkItems('new_facts', reply.new_facts, newFactSchema, (fact) => checkNewFact(checker, fact)),
    await checkItems('updated_facts', reply.updated_facts, updatedFactSchema, (update) =>
      checkUpdate(checker, update),
    ),
    await checkItems('new_rules', reply.new_rules, newRuleSchema, (rule) => checkNewRule(checker, rule)),
    await checkItems('relations', reply.relations, relationSchema, (tie) => checkRelation(checker, tie)),
    await checkItems('confirmations', confirmations, confirmationSchema, (id) =>
      checkConfirmation(checker, id),
    ),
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
