import { groupBy, idsOf } from '../../memory/collections.js';
import type { Metadata } from '../../memory/records/episode.js';
import { countReplayed, MAX_REGENERATION_FACTOR, type Slot } from '../../memory/rules/align.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { roles } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, canSee, readMarkerKey, visibleScopes } from '../binding.js';
import { selectFrom } from '../queries.js';
import type { PreparedMessage } from './add-episodes.js';
import {
  type Conversation,
  findMarked,
  liveEpisodes,
  lookUpIds,
  positionMarkerOf,
  readConversation,
} from './conversations.js';

/** Extra turns to read, since the turns of a short transcript may each have been regenerated many times. */
const SPARE_SLOTS = 20;

export type Match =
  | { message: PreparedMessage; skip: 'known' | 'erased' | 'empty'; replaces?: EpisodeRow }
  | { message: PreparedMessage; skip?: undefined; replaces?: EpisodeRow };

/** Tells, for each message, whether it is new, an edit, or one that the conversation has had. */
export async function matchMessages(
  binding: Binding,
  conversation: Conversation,
  messages: PreparedMessage[],
): Promise<Match[]> {
  const spoken = messages.filter(({ text }) => text !== '');
  const unnamed = spoken.filter(({ externalId }) => externalId === null);
  const repeated = new Set(unnamed.slice(0, await countRepeated(binding, conversation, unnamed)));

  // If an id occurs twice in one call, the last text wins.
  const lastOfId = new Map(
    messages.flatMap((message) =>
      message.externalId === null || isBlank(message) ? [] : [[message.externalId, message]],
    ),
  );
  const stored = await lookUpIds(
    binding,
    conversation,
    new Map([...lastOfId].map(([id, { text }]) => [id, text])),
  );

  return messages.map((message): Match => {
    const { externalId, text } = message;
    if (text === '') {
      const old = lastOfId.get(externalId ?? '') === message ? stored.get(externalId) : undefined;
      return { message, skip: 'empty', replaces: old === 'erased' ? undefined : old };
    }
    if (externalId === null) return repeated.has(message) ? { message, skip: 'known' } : { message };
    const replaces = stored.get(externalId);
    if (replaces === 'erased') return { message, skip: 'erased' };
    const known = lastOfId.get(externalId) !== message || replaces?.text === text;
    return known ? { message, skip: 'known' } : { message, replaces };
  });
}

/**
 * Whether a message arrived with no text, as a bare tool call does. One that cleaning emptied still counts as an edit.
 */
function isBlank({ text, hadText }: PreparedMessage): boolean {
  return text === '' && !hadText;
}

async function countRepeated(
  binding: Binding,
  conversation: Conversation,
  messages: PreparedMessage[],
): Promise<number> {
  const { name, length } = conversation;
  if (name === '' || length === 0 || messages.length === 0) return 0;
  // Wide enough for regenerated turns, yet independent of the conversation's length.
  const window = MAX_REGENERATION_FACTOR * messages.length + SPARE_SLOTS;
  const start = await firstPosition(binding, name);
  const head = await readSlots(binding, conversation, start, Math.min(start + window, length));
  const tail =
    length <= start + window
      ? head
      : await readSlots(binding, conversation, length - messages.length, length);
  return countReplayed(messages, { head, tail });
}

/** Where the writer's part of a conversation begins, if another scope used the name first. */
async function firstPosition(binding: Binding, name: string): Promise<number> {
  const first = liveEpisodes(binding, name).orderBy('position').limit(1);
  if (canSee(binding, (await first.executeTakeFirst())?.scope ?? binding.scope)) return 0;
  return (await first.where('scope', 'in', visibleScopes(binding) ?? []).executeTakeFirst())?.position ?? 0;
}

async function readSlots(
  binding: Binding,
  conversation: Conversation,
  from: number,
  to: number,
): Promise<Slot[]> {
  const rows = await liveEpisodes(binding, conversation.name)
    .where('position', '>=', from)
    .where('position', '<', to)
    .execute();
  const slots = new Map<number, Slot>(
    rows
      .filter(({ scope }) => canSee(binding, scope))
      .map(({ position, role, speaker, text, saidAt, timeStated }) => [
        position,
        { role, speaker, text, statedAt: timeStated ? saidAt : null },
      ]),
  );
  const places = Array.from({ length: to - from }, (_, offset) => from + offset).flatMap((position) => {
    const role = slots.get(position)?.role;
    return (role ? [role] : roles).map((role) => ({ conversation: conversation.name, position, role }));
  });
  const erased = await findMarked(binding, places, (place) =>
    positionMarkerOf(conversation.markerKey, place),
  );
  for (const { position, role } of erased) slots.set(position, { erased: true, role });
  return [...slots].sort(([a], [b]) => a - b).map(([, slot]) => slot);
}

/** The version that a message would replace. */
export interface StoredVersion {
  saidAt: number | null;
  metadata: Metadata;
  /** Whether an earlier version, since edited away, had the message's text. */
  hadThisText: boolean;
}

export type Preview = 'new' | 'known' | 'erased' | StoredVersion;

/** What adding each message would do. It writes nothing. */
export async function previewMessages(
  binding: Binding,
  name: string,
  messages: { id: string; text: string }[],
): Promise<Preview[]> {
  const markerKey = await readMarkerKey(binding);
  if (!markerKey) return messages.map(() => 'new');
  const conversation = await readConversation(binding, markerKey, name);
  // Cleaning is slow, and most texts come here clean.
  const isSameText = (kept: string, given: string): boolean => kept === given || kept === cleanText(given);
  const textOfId = new Map(messages.map(({ id, text }) => [id, text]));
  const stored = await lookUpIds(binding, conversation, textOfId, isSameText);
  const changed = messages.filter(({ id, text }) => {
    const episode = stored.get(id);
    return typeof episode === 'object' && !isSameText(episode.text, text);
  });
  const withdrawn = await inChunks(idsOf(changed), (ids) =>
    selectFrom(binding, 'episodes')
      .select(['externalId', 'text'])
      .where('conversation', '=', name)
      .where('externalId', 'in', ids)
      .where('withdrawnAt', 'is not', null),
  );
  const earlier = groupBy(withdrawn, ({ externalId }) => externalId);
  const edits = new Set(changed);
  return messages.map((message): Preview => {
    const episode = stored.get(message.id);
    if (episode === undefined) return 'new';
    if (episode === 'erased') return 'erased';
    if (!edits.has(message)) return 'known';
    const hadThisText = earlier.get(message.id)?.some(({ text }) => text === message.text) ?? false;
    return { saidAt: episode.saidAt, metadata: JSON.parse(episode.metadata), hadThisText };
  });
}
