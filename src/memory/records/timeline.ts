import { z } from 'zod';
import { DAY_MS, formatInstant, parseInstant, toIso, toMs } from '../time.js';
import { type Memory, memorySchema } from './memory.js';

export const timelineEntrySchema = z.object({
  date: z.string().nullable().describe('The day on which it happened or began, or else was told.'),
  stated: z
    .boolean()
    .describe("The words gave the date; `memory.precision` says how exactly. If not, it is the message's."),
  happensAfter: z.array(z.string()).describe('Events of the same entity that came just before it.'),
  memory: memorySchema,
});
export type TimelineEntry = z.infer<typeof timelineEntrySchema>;

/** The day of a memory on its speaker's calendar: the one that its words gave, or else when it was first said. */
export function dayOf({ validFrom, precision, evidence }: Memory): string | null {
  if (validFrom === null) return null;
  if (precision !== null && precision !== 'time') {
    // A period begins at the speaker's midnight. Where no message shows their offset, its first noon is near enough.
    const ms = toMs(validFrom);
    const midnight = evidence
      .map(({ at }) => formatInstant({ ms, offsetMinutes: parseInstant(at ?? '')?.offsetMinutes ?? 0 }))
      .find((local) => local.includes('T00:00:00'));
    return (midnight ?? toIso(ms + DAY_MS / 2)).slice(0, 10);
  }
  const said = evidence.find(({ at }) => at !== null && toMs(at) === toMs(validFrom))?.at;
  return (said ?? validFrom).slice(0, 10);
}
