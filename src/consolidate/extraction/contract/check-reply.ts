import { checkConfirmation } from './checks/check-confirmation.js';
import { type Checked, checkItems } from './checks/check-items.js';
import { checkNewFact, checkNewRule } from './checks/check-new-fact.js';
import { checkUpdate } from './checks/check-update.js';
import type { Checker } from './checks/checker.js';
import { holdCorrected } from './checks/corrections.js';
import { confirmationSchema, newFactSchema, newRuleSchema, type Reply, updatedFactSchema } from './reply.js';

/** Turns a reply into candidates. An item that breaks a rule is rejected with its reason, and the rest go on. */
export async function checkReply(checker: Checker, reply: Reply): Promise<Checked> {
  const facts = await checkItems('new_facts', reply.new_facts, newFactSchema, (fact) =>
    checkNewFact(checker, fact),
  );
  const updates = await checkItems('updated_facts', reply.updated_facts, updatedFactSchema, (update) =>
    checkUpdate(checker, update),
  );
  const rules = await checkItems('new_rules', reply.new_rules, newRuleSchema, (rule) =>
    checkNewRule(checker, rule),
  );
  const confirmations = await checkItems(
    'confirmations',
    [...new Set(reply.confirmations)],
    confirmationSchema,
    (id) => checkConfirmation(checker, id),
  );
  const parts = [facts, updates, rules, confirmations];
  return {
    candidates: await holdCorrected(
      checker,
      parts.flatMap(({ candidates }) => candidates),
    ),
    rejected: parts.flatMap(({ rejected }) => rejected),
  };
}
