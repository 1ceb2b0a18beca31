import type { NewCandidate } from '../../../memory/candidate.js';
import type { Episode } from '../../../memory/episode.js';
import type { Extraction } from '../extractor.js';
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

/** Joins what was found in a batch, with the candidates in the order in which they were said. */
export function joinExtractions(episodes: Episode[], parts: (Checked & Partial<Extraction>)[]): Extraction {
  const order = new Map(episodes.map(({ id }, index) => [id, index]));
  const turn = ({ evidence: [span] }: NewCandidate): number => order.get(span?.episodeId ?? '') ?? 0;
  const offset = ({ evidence: [span] }: NewCandidate): number => span?.start ?? 0;
  return {
    candidates: parts
      .flatMap(({ candidates }) => candidates)
      .sort((a, b) => turn(a) - turn(b) || offset(a) - offset(b)),
    rejected: parts.flatMap(({ rejected }) => rejected),
    notices: parts.flatMap(({ notices = [] }) => notices),
  };
}
