import { z } from 'zod';
import { limits } from '../../memory/limits.js';
import { parseInput } from '../../memory/parse-input.js';
import { type Message, messageSchema } from '../../memory/records/episode.js';
import { timeSchema } from '../../memory/time.js';
import { isPlausibleEpochMs } from '../limits.js';
import { asQuoted, authorshipOf } from './authorship.js';
import { isObject, joined, scalars } from './fields.js';
import { isReadable, type ParsedMessage, readMessage, remarksOn, UNCLOSED_SPAN } from './read-message.js';

const MAX_NOTICES = 20;

const listSchema = z.array(z.unknown()).max(limits.messagesPerAdd);
const messagesSchema = z.array(messageSchema);

/** Converts the input of `add` to plain messages, with notices about anything that was left out. */
export function readAdded(given: unknown): { messages: Message[]; notices: string[] } {
  const items = parseInput(
    listSchema,
    typeof given === 'string' ? [{ role: 'user', content: given }] : [given].flat(),
    'messages',
  );
  const readings = items.map(readMessage);
  const checked = parseInput(
    messagesSchema,
    readings.map((reading, index) => (isObject(items[index]) ? toPlainMessage(reading) : items[index])),
    'messages',
  );

  const indexes = new Map<string, number[]>();
  const messages = checked.flatMap((message, index) => {
    const { parts, remarks } = byAuthor(message, readings[index] as ParsedMessage);
    for (const remark of remarks) if (!indexes.get(remark)?.push(index)) indexes.set(remark, [index]);
    return parts;
  });
  const notices = [...indexes]
    .slice(0, MAX_NOTICES)
    .map(
      ([remark, [first, ...others]]) =>
        `${remark} (messages[${first}]${others.length > 0 ? ` and ${others.length} more` : ''}).`,
    );
  return { messages, notices };
}

/** The speaker's own words as one message, and what they quote as another. */
function byAuthor(message: Message, reading: ParsedMessage): { parts: Message[]; remarks: string[] } {
  const { own, quoted, dropped, cutShort } = authorshipOf(message.role, reading.content, { join: joinParts });
  const quotation = joined(quoted);
  const unreadTime = message.at ? undefined : reading.times[0]?.[0].slice(0, 40);
  const remarks = [
    ...remarksOn(reading, dropped),
    cutShort && UNCLOSED_SPAN,
    unreadTime && `The field "${unreadTime}" holds no ISO or epoch time, so the clock was used`,
    quotation.length > limits.message && `Attached text was cut at ${limits.message} characters`,
  ].filter((remark) => typeof remark === 'string');

  const parts: Message[] = quotation !== '' && own.trim() === '' ? [] : [{ ...message, content: own }];
  if (quotation !== '')
    parts.push({
      ...message,
      ...asQuoted(message.id?.toString()),
      content: quotation.slice(0, limits.message),
    });
  return { parts, remarks };
}

/** A resent conversation is recognised by its text, so this separator must never change. */
function joinParts(parts: string[]): string {
  return parts.join('\n');
}

/**
 * Converts a message to Sediment's fields for validation. An unreadable field is left as it is, so that the error names
 * it.
 */
function toPlainMessage(reading: ParsedMessage): unknown {
  const { record, role, content, times } = reading;
  if (reading.isToolItem) return { role: 'tool', content: null };
  const { id, name, at, metadata } = record;
  const isMalformed = !isReadable(reading) || !isContent(record.content, content.spoken);
  // The AI SDK's metadata is the application's own, and may be of any shape.
  const labels = 'parts' in record ? scalars(metadata) : (metadata ?? undefined);
  return {
    // Outside the AI SDK's server, a reply's id is empty.
    id: id === '' && 'parts' in record ? undefined : id,
    role: role ?? record.role,
    name,
    content: isMalformed ? record.content : joinParts(content.spoken),
    at: at ?? times.map(([, value]) => toTime(value)).find((time) => time !== undefined),
    metadata: labels,
  };
}

function isContent(value: unknown, spoken: string[]): boolean {
  if (Array.isArray(value)) return value.every((part) => typeof part === 'string' || isObject(part));
  return typeof (value ?? '') === 'string' || (isObject(value) && spoken.length > 0);
}

/** Parses a time from a field other than `at`. Such a field may mean anything, so a bad value is ignored. */
function toTime(value: unknown): string | Date | undefined {
  const epoch = typeof value === 'string' && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value;
  if (typeof epoch !== 'number') return timeSchema.safeParse(value).data;
  const ms = [epoch, epoch * 1_000].find(isPlausibleEpochMs);
  return ms === undefined ? undefined : new Date(ms);
}
