import type { Candidate } from '../records/candidate.js';

/** Begins the conversation of every rule file. */
export const RULES_CONVERSATION = 'rules:';

/** Whether an episode, or a quote of one, is from a file such as `AGENTS.md`. */
export function isFromRuleFile({ conversation }: { conversation: string | null }): boolean {
  return conversation?.startsWith(RULES_CONVERSATION) ?? false;
}

/** An item of a rule file holds word for word, beside whatever else is known, until its file or a person changes it. */
export function isRuleItem({ producer, evidence }: Pick<Candidate, 'producer' | 'evidence'>): boolean {
  return producer === 'importer' && evidence.some(isFromRuleFile);
}

export function restsOnRuleFile(memory: {
  citations: { conversation: string; withdrawnAt: number | null }[];
}): boolean {
  return memory.citations.some((citation) => citation.withdrawnAt === null && isFromRuleFile(citation));
}
