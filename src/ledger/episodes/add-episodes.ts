import { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { parseInput } from '../../memory/parse-input.js';
import { type Message, type Metadata, messageSchema } from '../../memory/records/episode.js';
import type { Said } from '../../memory/rules/align.js';
import { ORIGIN_OF_ROLE } from '../../memory/rules/trust.js';
import { cleaningSteps, cleanMetadata, hasPrivateSpan, type Removed } from '../../memory/text/clean-text.js';
import { formatInstant, parseInstant, toIso } from '../../memory/time.js';
import type { Origin } from '../../memory/vocabulary.js';
import { runInSlices } from '../../storage/share-event-loop.js';
import type { EpisodeMetadataRow, EpisodeRow } from '../../storage/tables.js';
import { type Binding, ensureSubject, nowMs, transact, writeScope } from '../binding.js';
import { readVersions } from '../erase/select-episodes.js';
import { metadataValueKey, newId } from '../keys.js';
import { insertRows } from '../queries.js';
import { addToTotals, episodeTotals } from '../totals.js';
import { queueEpisodes } from '../work/queue.js';
import { conversationKeyOf, lengthenConversation, readConversation } from './conversations.js';
import { matchMessages } from './match-messages.js';
import { withdrawEpisodes } from './withdraw-episodes.js';

export interface AddEpisodesOptions {
  conversation?: string;
  metadata?: Metadata;
  /** The speaker of user messages that have no name. */
  speaker?: string;
  /** What a message without `at` gets. Defaults to the clock. */
  missingTime?: 'clock' | 'unknown';
  /** Overrides the origin that each role implies. */
  origin?: Origin;
  /** False when the caller stages the candidates itself. */
  extract?: boolean;
  /** False leaves a known id's text as it is, and reports a `conflict`. */
  edits?: boolean;
  sharePersonal?: boolean;
  /** Gets the counts of what cleaning took out. */
  removed?: Removed;
}

export interface AddedEpisodes {
  added: number;
  skipped: number;
  episodeIds: string[];
  /** What became of each message, in their order. */
  outcomes: MessageOutcome[];
  /** The earlier versions of messages that were edited to mark words private. They may still hold those words. */
  exposed: string[];
}

export type MessageOutcome =
  | { outcome: 'added' | 'edited'; episodeId: string }
  | { outcome: 'known' | 'erased' | 'empty' | 'conflict'; episodeId?: undefined };

const messagesSchema = z.array(messageSchema).max(limits.messagesPerAdd);

/** Makes messages durable and searchable, all or none, and queues them for extraction. */
export async function addEpisodes(
  binding: Binding,
  messages: Message[],
  options: AddEpisodesOptions = {},
): Promise<AddedEpisodes> {
  const checked = parseInput(messagesSchema, messages, 'messages');
  checkSizes(checked.map(({ content }) => textOf(content)));
  const prepared: PreparedMessage[] = [];
  // Cleaning a long text lets other calls run, so it is done in this call's turn to write.
  const prepare = async (): Promise<void> => {
    for (const message of checked) prepared.push(await prepareMessage(message, options));
  };
  return transact(binding, (binding) => storeMessages(binding, prepared, options), prepare);
}

async function storeMessages(
  binding: Binding,
  prepared: PreparedMessage[],
  options: AddEpisodesOptions,
): Promise<AddedEpisodes> {
  const markerKey = await ensureSubject(binding);
  const conversation = await readConversation(binding, markerKey, options.conversation ?? '');
  const rows: EpisodeRow[] = [];
  const edited: string[] = [];
  const madePrivate: EpisodeRow[] = [];
  let { length } = conversation;
  const outcomes = (await matchMessages(binding, conversation, prepared)).map((match): MessageOutcome => {
    const { message, replaces, skip } = match;
    if (replaces && options.edits === false) return { outcome: 'conflict' };
    if (replaces) edited.push(replaces.id);
    if (replaces && message.hadPrivateWords && skip !== 'known') madePrivate.push(replaces);
    if (skip) return { outcome: skip };
    const row = toRow(binding, message, replaces?.position ?? length++, options);
    const keepsTime = replaces && message.at === null;
    rows.push(
      keepsTime ? { ...row, at: replaces.at, saidAt: replaces.saidAt, timeStated: replaces.timeStated } : row,
    );
    return { outcome: replaces ? 'edited' : 'added', episodeId: row.id };
  });

  await withdrawEpisodes(binding, edited);
  const exposed = (await readVersions(binding, madePrivate)).map(({ id }) => id);
  if (rows.length > 0) {
    await insertEpisodes(binding, rows);
    await lengthenConversation(binding, conversationKeyOf(markerKey, conversation.name), length);
    await queueEpisodes(binding, options.extract === false ? [] : rows);
  }
  return {
    added: rows.length,
    skipped: prepared.length - rows.length,
    episodeIds: rows.map(({ id }) => id),
    outcomes,
    exposed,
  };
}

export async function insertEpisodes(binding: Binding, rows: EpisodeRow[]): Promise<void> {
  await insertRows(binding, 'episodes', rows);
  await addToTotals(binding, episodeTotals(rows));
  await indexEpisodes(binding, rows);
}

export function metadataRowsOf({ subject, id, metadata }: EpisodeRow): EpisodeMetadataRow[] {
  return Object.entries(JSON.parse(metadata)).map(([key, value]) => ({
    subject,
    key,
    value: metadataValueKey(value),
    episodeId: id,
  }));
}

/** Indexes the metadata of episodes, and the text of those that are not withdrawn. */
export async function indexEpisodes(binding: Binding, rows: EpisodeRow[]): Promise<void> {
  const { database, storage, subject } = binding;
  await insertRows(binding, 'episodeMetadata', rows.flatMap(metadataRowsOf));
  await storage.search.addEpisodes(
    database,
    subject,
    rows.filter(({ withdrawnAt }) => withdrawnAt === null),
  );
}

function toRow(
  binding: Binding,
  message: PreparedMessage,
  position: number,
  options: AddEpisodesOptions,
): EpisodeRow {
  const now = nowMs(binding);
  const saidAt = message.statedAt ?? (options.missingTime === 'unknown' ? null : now);
  return {
    subject: binding.subject,
    id: newId('e'),
    scope: writeScope(binding),
    conversation: options.conversation ?? '',
    position,
    externalId: message.externalId,
    role: message.role,
    speaker: message.speaker,
    origin: options.origin ?? ORIGIN_OF_ROLE[message.role],
    text: message.text,
    at: message.at ?? toIso(saidAt),
    saidAt,
    timeStated: message.at === null ? 0 : 1,
    sharePersonal: options.sharePersonal ? 1 : 0,
    metadata: JSON.stringify(message.metadata),
    recordedAt: now,
    withdrawnAt: null,
  };
}

export interface PreparedMessage extends Said {
  externalId: string | null;
  /** It had words before it was cleaned. */
  hadText: boolean;
  hadPrivateWords: boolean;
  at: string | null;
  metadata: Metadata;
}

/** The types of part that hold a speaker's text, as opposed to tool results and reasoning. */
const SPOKEN_PARTS = ['text', 'input_text', 'output_text'];

type CheckedMessage = z.output<typeof messageSchema>;
type MessageDefaults = { speaker?: string; metadata?: Metadata; removed?: Removed };

export async function prepareMessage(
  { id, role, name, content, at, metadata }: CheckedMessage,
  defaults: MessageDefaults,
): Promise<PreparedMessage> {
  const text = textOf(content);
  const said = at ? parseInstant(at) : undefined;
  return {
    externalId: id === undefined || id === null ? null : String(id),
    role,
    speaker: name ?? (role === 'user' ? defaults.speaker : undefined) ?? null,
    text: await runInSlices(cleaningSteps(text, defaults.removed)),
    hadText: /\S/.test(text),
    hadPrivateWords: hasPrivateSpan(text),
    at: said ? formatInstant(said) : null,
    statedAt: said?.ms ?? null,
    metadata: cleanMetadata({ ...defaults.metadata, ...metadata }, defaults.removed),
  };
}

function textOf(content: CheckedMessage['content']): string {
  if (typeof content === 'string') return content;
  return (content ?? [])
    .flatMap(({ type, text }) => (text && SPOKEN_PARTS.includes(type) ? text : []))
    .join('\n');
}

function checkSizes(texts: string[]): void {
  const tooLong = texts.findIndex(({ length }) => length > limits.message);
  if (tooLong >= 0) {
    throw new SedimentError(
      'limit_exceeded',
      `messages[${tooLong}].content: over ${limits.message} characters.`,
    );
  }
  if (texts.reduce((sum, { length }) => sum + length, 0) > limits.textPerAdd) {
    throw new SedimentError('limit_exceeded', `messages: over ${limits.textPerAdd} characters in one call.`);
  }
}
