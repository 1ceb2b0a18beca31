import type { Message } from '../../memory/records/episode.js';
import { timeSchema } from '../../memory/time.js';

/** What chat SDKs and their stores call a message's time. */
const OTHER_NAMES = ['createdAt', 'created_at', 'timestamp'];

/** From 1973 to 2128. The range is narrow enough to tell seconds from milliseconds, and both from a mere offset. */
const EPOCH_MS = { least: 1e11, most: 5e12 };

/**
 * Gives a message without `at` the time that it carries under another name. Stamped with the clock instead, old
 * words would replace newer ones. Such a field may mean anything, so one that holds no time is passed over.
 */
export function withSaidTime(message: Message): Message {
  const fields: Record<string, unknown> = Object(message);
  if (fields.at !== undefined && fields.at !== null) return message;
  const at = OTHER_NAMES.map((name) => toTime(fields[name])).find((time) => time !== undefined);
  return at === undefined ? message : { ...message, at };
}

function toTime(value: unknown): string | Date | undefined {
  if (typeof value !== 'number') return timeSchema.safeParse(value).data;
  const ms = [value, value * 1_000].find((each) => each >= EPOCH_MS.least && each < EPOCH_MS.most);
  return ms === undefined ? undefined : new Date(ms);
}
