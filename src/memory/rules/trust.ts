import type { Candidate } from '../records/candidate.js';
import type { Metadata } from '../records/episode.js';
import { nameKey, type Statement } from '../records/statement.js';
import {
  type Basis,
  type CodingClient,
  codingClients,
  type Kind,
  type Origin,
  type Producer,
  type Role,
  UNNAMED_USER,
} from '../vocabulary.js';

export const ORIGIN_OF_ROLE: Record<Role, Origin> = {
  user: 'human',
  assistant: 'model',
  system: 'instruction',
  developer: 'instruction',
  tool: 'tool',
  function: 'tool',
};

/** Kinds that tell an agent how to behave, whoever they are about. */
const DIRECTIVE_KINDS: readonly Kind[] = ['preference', 'constraint', 'rule'];
const DESCRIPTIVE_KINDS: readonly Kind[] = ['fact', 'relation', 'event'];

/** Whether an episode with this metadata is from a coding agent's session. */
export function isFromCodingAgent({ source }: Metadata): boolean {
  return codingClients.includes(source as CodingClient);
}

/** A candidate's basis, from its producer and the origins of its evidence. Context quotes are ignored. */
export function basisOf({ producer, evidence }: Pick<Candidate, 'producer' | 'evidence'>): Basis {
  const origins = evidence.filter(({ context }) => !context).map(({ origin }) => origin);
  if (producer === 'upkeep') return 'derived';
  if (producer === 'importer') return 'imported';
  if (origins.includes('human')) return 'stated';
  if (origins.includes('import')) return 'imported';
  return origins.includes('tool') ? 'observed' : 'reported';
}

/** Whether an engine drafted a candidate, as opposed to a person, an agent or an importer who asked for it. */
export function isDrafted({ producer }: Pick<Candidate, 'producer'>): boolean {
  return producer === 'extractor' || producer === 'upkeep';
}

/**
 * Whether a claim was extracted from an assistant's, a tool's or a system prompt's text, and not written explicitly.
 */
export function isExtractedFromMachine(producer: Producer, basis: Basis): boolean {
  return producer === 'extractor' && (basis === 'reported' || basis === 'observed');
}

/** Whether only the user's own words, or an explicit write, may establish this. `people` are the human speakers. */
export function needsUsersWord({ kind, entity, claim }: Statement, people: string[]): boolean {
  if (DIRECTIVE_KINDS.includes(kind)) return true;
  if (!DESCRIPTIVE_KINDS.includes(kind)) return false;
  if (entity === undefined) return true;
  const words = spaced(`${entity} ${claim}`);
  return [UNNAMED_USER, 'owner', 'you', 'your', ...people].some((name) => words.includes(spaced(name)));
}

/**
 * Whether a rule was extracted from a note's "you", which may address any reader (as in a recipe) and not the
 * assistant.
 */
export function isAdviceToReader(
  { producer, evidence }: Pick<Candidate, 'producer' | 'evidence'>,
  { kind, claim }: Statement,
): boolean {
  if (producer !== 'extractor' || basisOf({ producer, evidence }) !== 'imported') return false;
  const quotes = evidence.flatMap(({ quote, context }) => (context ? [] : quote)).join(' ');
  const bindsAssistant = kind === 'rule' || /\bthe assistant\b/i.test(claim);
  return bindsAssistant && /\byour?\b/i.test(quotes) && !/\bassistant\b/i.test(quotes);
}

/** Puts one space around each word, so that `includes` matches whole words and ignores punctuation. */
function spaced(text: string): string {
  return ` ${nameKey(text)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
}

/** The prefix of the conversation in which a rule file is stored. */
export const RULES_CONVERSATION = 'rules:';

/** Whether an episode, or a quote of one, is from a file such as `AGENTS.md`. */
export function isFromRuleFile({ conversation }: { conversation: string | null }): boolean {
  return conversation?.startsWith(RULES_CONVERSATION) ?? false;
}

/**
 * Whether a candidate is an item of a rule file. These are stored verbatim, and only the file or a person can change
 * them.
 */
export function isRuleItem({ producer, evidence }: Pick<Candidate, 'producer' | 'evidence'>): boolean {
  return producer === 'importer' && evidence.some(isFromRuleFile);
}

export function restsOnRuleFile(memory: {
  citations: { conversation: string; withdrawnAt: number | null }[];
}): boolean {
  return memory.citations.some((citation) => citation.withdrawnAt === null && isFromRuleFile(citation));
}
