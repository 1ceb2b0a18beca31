import { isOwner, wording } from '../../../../english/token.js';
import { FOR_LIFE, FOR_NOW, MILESTONE } from '../../../../english/vocabulary/concepts.js';
import { isCompanion, isHealthWord, isParticular } from '../../../../english/word-classes.js';
import type { Kind, Permanence } from '../../../../memory/vocabulary.js';
import type { Frame } from '../frame.js';

interface Weight {
  importance: number;
  permanence: Permanence;
}

/** How much each kind matters before its content is looked at, and how long it usually holds. */
const BY_KIND: Partial<Record<Kind, Weight>> = {
  rule: { importance: 0.8, permanence: 'stable' },
  constraint: { importance: 0.8, permanence: 'stable' },
  decision: { importance: 0.7, permanence: 'stable' },
  lesson: { importance: 0.7, permanence: 'stable' },
  relation: { importance: 0.7, permanence: 'stable' },
  preference: { importance: 0.6, permanence: 'stable' },
  open_question: { importance: 0.5, permanence: 'volatile' },
  working_assumption: { importance: 0.4, permanence: 'volatile' },
  event: { importance: 0.3, permanence: 'volatile' },
};

/** Content that overrules the kind. Forgetting a matter of health does the most harm. */
const BY_CONTENT = {
  lifelongHealth: { importance: 0.9, permanence: 'permanent' },
  lifelong: { importance: 0.8, permanence: 'permanent' },
  health: { importance: 0.85, permanence: 'stable' },
  healthEvent: { importance: 0.85, permanence: 'standard' },
  biography: { importance: 0.8, permanence: 'stable' },
  passing: { importance: 0.4, permanence: 'volatile' },
  plain: { importance: 0.5, permanence: 'standard' },
} satisfies Record<string, Weight>;

/** Taken from a fact or an event that names nobody and nothing. */
const VAGUENESS = 0.1;

export function weigh({ tokens, time, slots }: Frame, kind: Kind): Weight {
  const said = wording(tokens);
  const concernsHealth = tokens.some(isHealthWord);
  if (FOR_LIFE.test(said)) return concernsHealth ? BY_CONTENT.lifelongHealth : BY_CONTENT.lifelong;
  if (concernsHealth) return kind === 'event' ? BY_CONTENT.healthEvent : BY_CONTENT.health;
  if (MILESTONE.test(said) || (time === 'state' && slots.some(({ personal }) => personal)))
    return BY_CONTENT.biography;
  if (kind === 'fact' && (time === 'plan' || FOR_NOW.test(said))) return BY_CONTENT.passing;

  const usual = BY_KIND[kind] ?? BY_CONTENT.plain;
  const isVague = !tokens.some((token) => !isOwner(token) && (isParticular(token) || isCompanion(token)));
  return isVague && (kind === 'fact' || kind === 'event')
    ? { ...usual, importance: usual.importance - VAGUENESS }
    : usual;
}
