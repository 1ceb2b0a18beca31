import { SedimentError } from '../errors.js';
import type { Intent, State } from '../vocabulary.js';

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
