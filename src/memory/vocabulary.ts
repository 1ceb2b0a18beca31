import { SedimentError } from './errors.js';

export const GLOBAL_SCOPE = 'global';

/** The owner's view: reads every scope, and writes to `global`. */
export const ALL_SCOPES = '*';

/** The entity that "I" stands for when a message names no speaker. */
export const UNNAMED_USER = 'user';

/** The `source`, in an episode's metadata, of a coding agent's session. */
export const codingClients = ['claude-code', 'codex', 'gemini-cli', 'opencode'] as const;
export type CodingClient = (typeof codingClients)[number];

export const kinds = [
  'fact',
  'event',
  'relation',
  'preference',
  'constraint',
  'decision',
  'working_assumption',
  'open_question',
  'lesson',
  'rule',
  'insight',
  'summary',
] as const;
export type Kind = (typeof kinds)[number];

export const states = ['active', 'resolved', 'retracted'] as const;
export type State = (typeof states)[number];

export const intents = ['revise', 'resolve', 'retract', 'reopen'] as const;
export type Intent = (typeof intents)[number];

export const roles = ['user', 'assistant', 'system', 'developer', 'tool', 'function'] as const;
export type Role = (typeof roles)[number];

export const origins = ['human', 'model', 'tool', 'instruction', 'import'] as const;
export type Origin = (typeof origins)[number];

export const bases = ['stated', 'reported', 'observed', 'derived', 'imported'] as const;
export type Basis = (typeof bases)[number];

/** Who staged a candidate. `extractor` reads messages; `person` and the agents make explicit writes. */
export const producers = ['extractor', 'person', 'agent', 'trusted_agent', 'importer', 'upkeep'] as const;
export type Producer = (typeof producers)[number];

export const permanences = ['permanent', 'stable', 'standard', 'volatile', 'ephemeral'] as const;
export type Permanence = (typeof permanences)[number];

export const precisions = ['year', 'month', 'week', 'day', 'time'] as const;
export type Precision = (typeof precisions)[number];

export const entityTypes = ['person', 'organization', 'location', 'project', 'other'] as const;
export type EntityType = (typeof entityTypes)[number];

export const signalTypes = ['confirmed', 'helpful', 'harmful'] as const;
export type SignalType = (typeof signalTypes)[number];

export const closeActions = ['discarded', 'invalid', 'duplicate', 'already_covered'] as const;
export type CloseAction = (typeof closeActions)[number];

/**
 * `supersedes` joins two values of one attribute; their evidence decides which is later. `distinct` records that two
 * memories were separated, and must not be linked again.
 */
export const linkTypes = [
  'supersedes',
  'contradicts',
  'distinct',
  'derived_from',
  'happens_before',
  'happens_after',
] as const;
export type LinkType = (typeof linkTypes)[number];

export const deciders = ['policy', 'agent', 'external', 'person'] as const;

export const doubtfulActions = ['hold', 'apply'] as const;

const TRANSITIONS: Record<Intent, Partial<Record<State, State>>> = {
  revise: { active: 'active', resolved: 'resolved' },
  resolve: { active: 'resolved' },
  retract: { active: 'retracted', resolved: 'retracted' },
  reopen: { resolved: 'active' },
};

export function stateAfter(intent: Intent, from: State): State {
  const to = TRANSITIONS[intent][from];
  if (to) return to;
  const hint = from === 'retracted' ? ' Retraction is final; state it again to make a new memory.' : '';
  throw new SedimentError('invalid_state_transition', `Can't ${intent} a memory that is ${from}.${hint}`);
}
