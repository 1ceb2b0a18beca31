import { z } from 'zod';
import { isHedged } from '../text/modality.js';
import { estimateTokens } from '../text/tokens.js';
import { changeRefSchema, type Memory } from './memory.js';

/** The size of one scope's surface. */
export const SURFACE_TOKENS = 1_000;

/** More than fit when they are listed, so that one long claim leaves no gap. */
export const MEMORIES_LISTED = 80;

/** A list mark, a line break and perhaps a caution. */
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
export function isStanding({ current, vitality }: Memory): boolean {
  return current && vitality !== 'dormant';
}

const IDENTITY = ['name', 'lives_in', 'occupation', 'works_at', 'married_to'];

/** An event or a passing state is better recalled when it comes up, unless it is as important as this. */
const NOTABLE = { event: 0.75, passing: 0.55, leading: 0.6 };

/** Of memories in order of prominence, those worth a place in every prompt, with what matters most in front. */
export function forSurface(memories: Memory[]): Memory[] {
  return memories
    .filter((memory) => isStanding(memory) && !isDoubtful(memory) && !isPassing(memory))
    .sort((a, b) => tierOf(a) - tierOf(b));
}

function isDoubtful({ kind, claim }: Memory): boolean {
  return (kind === 'fact' || kind === 'event') && isHedged(claim);
}

function isPassing({ kind, permanence, importance }: Memory): boolean {
  if (kind === 'event') return importance < NOTABLE.event;
  return (
    kind === 'fact' &&
    (permanence === 'volatile' || permanence === 'ephemeral') &&
    importance < NOTABLE.passing
  );
}

/** Who the person is; their health and standing rules; their work; the rest; and last what is in dispute. */
function tierOf({ kind, predicate, tags, importance, disputed }: Memory): number {
  if (disputed) return 4;
  if (IDENTITY.includes(predicate ?? '')) return 0;
  if (kind === 'rule' || kind === 'constraint' || (tags.includes('health') && importance >= NOTABLE.leading))
    return 1;
  return kind === 'decision' || kind === 'lesson' || tags.includes('work') ? 2 : 3;
}

/** Whether a reader needs it whatever the query is: who the person is, their health, and their standing rules. */
export function isEssential(memory: Memory): boolean {
  return tierOf({ ...memory, disputed: false }) <= 1;
}

export function pointOf({ id, changeId, claim }: Memory): Point {
  return { text: claim.replace(/\s+/g, ' '), sources: [{ memoryId: id, changeId }] };
}

/** Whole points, in order, up to the surface's size. */
export function fitPoints<Item extends Point>(points: Item[]): Item[] {
  let room = SURFACE_TOKENS;
  return points.filter(({ text }) => {
    const size = estimateTokens(text) + TOKENS_PER_POINT;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

/** What a reader should know before relying on these memories. The host works it out, never a model. */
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
