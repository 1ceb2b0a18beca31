import { z } from 'zod';
import { isHedged } from '../text/modality.js';
import { estimateTokens } from '../text/tokens.js';
import { changeRefSchema, type Memory } from './memory.js';

/** The size of one scope's surface. */
export const SURFACE_TOKENS = 1_000;

/** More than usually fit in a surface, so that shorter claims can fill the space when a long one is skipped. */
export const MEMORIES_LISTED = 80;

/** The overhead of a point: its bullet, its line break and perhaps a caution. */
const TOKENS_PER_POINT = 3;

/** Worst first. */
export const surfaceStates = ['failed', 'stale', 'ungenerated', 'ready'] as const;
export type SurfaceState = (typeof surfaceStates)[number];

export const cautions = ['disputed', 'questioned', 'unverified', 'reported', 'anti_pattern'] as const;
export type Caution = (typeof cautions)[number];

const pointSchema = z.object({
  text: z.string(),
  sources: z.array(changeRefSchema).describe('The exact changes that it rests on.'),
});
export type Point = z.infer<typeof pointSchema>;

export const surfaceSchema = z.object({
  state: z.enum(surfaceStates).describe('Unless it is ready, the points are current claims as they stand.'),
  text: z.string().describe('The points as a Markdown list.'),
  points: z.array(pointSchema.extend({ scope: z.string(), cautions: z.array(z.enum(cautions)) })),
  builtAt: z.string().nullable().describe('Set when it is ready.'),
  failure: z.string().nullable().describe('Set when it has failed.'),
});
export type Surface = z.infer<typeof surfaceSchema>;

/** Whether a memory may be shown without being asked for. */
export function isSurfaceable({ current, vitality }: Memory): boolean {
  return current && vitality !== 'dormant';
}

const IDENTITY = ['name', 'lives_in', 'occupation', 'works_at', 'married_to'];

/**
 * The importance that an event or a short-lived fact needs to be on the surface, and that a health fact needs to be
 * near its top.
 */
const MIN_IMPORTANCE = { event: 0.75, passing: 0.55, leading: 0.6 };

/**
 * Selects the memories that belong on a surface, and sorts them by tier and importance. Equals keep their order of
 * prominence, which alone would put old trivia that never fades ahead of what matters.
 */
export function forSurface(memories: Memory[]): Memory[] {
  return memories
    .filter((memory) => isSurfaceable(memory) && !isDoubtful(memory) && !isTransient(memory))
    .sort((a, b) => tierOf(a) - tierOf(b) || b.importance - a.importance);
}

function isDoubtful({ kind, claim }: Memory): boolean {
  return (kind === 'fact' || kind === 'event') && isHedged(claim);
}

function isTransient({ kind, permanence, importance }: Memory): boolean {
  if (kind === 'event') return importance < MIN_IMPORTANCE.event;
  return (
    kind === 'fact' &&
    (permanence === 'volatile' || permanence === 'ephemeral') &&
    importance < MIN_IMPORTANCE.passing
  );
}

/** Sort order: identity, then health and rules, then work, then the rest, and disputed memories last. */
function tierOf({ kind, predicate, tags, importance, disputed }: Memory): number {
  if (disputed) return 4;
  if (IDENTITY.includes(predicate ?? '')) return 0;
  if (
    kind === 'rule' ||
    kind === 'constraint' ||
    (tags.includes('health') && importance >= MIN_IMPORTANCE.leading)
  )
    return 1;
  return kind === 'decision' || kind === 'lesson' || tags.includes('work') ? 2 : 3;
}

/** Whether a memory belongs in every context, whatever the query: identity, health and rules. */
export function isEssential(memory: Memory): boolean {
  return tierOf({ ...memory, disputed: false }) <= 1;
}

export function pointOf({ id, changeId, claim }: Memory): Point {
  return { text: claim.replace(/\s+/g, ' '), sources: [{ memoryId: id, changeId }] };
}

/** Keeps each point, in order, that still fits in `SURFACE_TOKENS`. */
export function fitPoints<Item extends Point>(points: Item[]): Item[] {
  let room = SURFACE_TOKENS;
  return points.filter(({ text }) => {
    const size = estimateTokens(text) + TOKENS_PER_POINT;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

/** The warnings to show with these memories. They are computed in code, so that a model can't omit them. */
export function cautionsOf(memories: Memory[]): Caution[] {
  const applies: Record<Caution, (memory: Memory) => boolean> = {
    disputed: ({ disputed }) => disputed,
    questioned: ({ questioned }) => questioned,
    unverified: ({ unverified }) => unverified,
    reported: ({ basis }) => basis === 'reported',
    anti_pattern: ({ maturity }) => maturity === 'anti_pattern',
  };
  return cautions.filter((caution) => memories.some(applies[caution]));
}

export const CAUTION_WORDS: Record<Caution, string> = {
  disputed: 'disputed',
  questioned: 'questioned: a later message may have changed this',
  unverified: 'unverified',
  reported: 'reported by an agent',
  anti_pattern: 'warning: following this has done harm',
};

export function renderPoints(points: Surface['points']): string {
  return points
    .map(({ text, cautions }) => {
      const notes = cautions.map((caution) => CAUTION_WORDS[caution]).join('; ');
      return notes ? `- ${text} (${notes})` : `- ${text}`;
    })
    .join('\n');
}
