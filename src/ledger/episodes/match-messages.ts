import { countHeld, type Slot } from '../../memory/align.js';
import { roles } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { findErased } from './markers.js';
import type { PreparedMessage } from './prepare-message.js';

export interface Conversation {
  name: string;
  length: number;
  markerKey: string;
}

export type Match =
  | { message: PreparedMessage; skip: 'known' | 'erased' | 'empty' }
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

  // When an id comes twice in one call, its last text stands.
  const lastOfId = new Map(
    spoken.flatMap((message) => (message.externalId === null ? [] : [[message.externalId, message]])),
  );
  const identities = [...lastOfId].map(([externalId, { role }]) => ({
    conversation: conversation.name,
    externalId,
    position: 0,
    role,
  }));
  const erased = new Set(
    [...(await findErased(binding, conversation.markerKey, identities))].map(({ externalId }) => externalId),
  );
  const rows = await inChunks(conversation.length > 0 ? [...lastOfId.keys()] : [], (ids) =>
    standingEpisodes(binding, conversation).where('externalId', 'in', ids),
  );
  const stored = new Map(rows.map((row) => [row.externalId, row]));

  return messages.map((message): Match => {
    const { externalId, text } = message;
    if (text === '') return { message, skip: 'empty' };
    if (externalId === null) return repeated.has(message) ? { message, skip: 'known' } : { message };
    if (erased.has(externalId)) return { message, skip: 'erased' };
    const replaces = stored.get(externalId);
    const known = lastOfId.get(externalId) !== message || replaces?.text === text;
    return known ? { message, skip: 'known' } : { message, replaces };
  });
}

function standingEpisodes({ database, subject }: Binding, { name }: Conversation) {
  return database
    .selectFrom('episodes')
    .selectAll()
    .where('subject', '=', subject)
    .where('conversation', '=', name)
    .where('withdrawnAt', 'is', null);
}

async function countRepeated(
  binding: Binding,
  conversation: Conversation,
  messages: PreparedMessage[],
): Promise<number> {
  const { name, length } = conversation;
  if (name === '' || length === 0 || messages.length === 0) return 0;
  // Wide enough for regenerated turns, yet independent of the conversation's length.
  const window = 2 * messages.length + 20;
  const head = await readSlots(binding, conversation, 0, Math.min(window, length));
  const tail =
    length <= window ? head : await readSlots(binding, conversation, length - messages.length, length);
  return countHeld(messages, { head, tail });
}

async function readSlots(
  binding: Binding,
  conversation: Conversation,
  from: number,
  to: number,
): Promise<Slot[]> {
  const rows = await standingEpisodes(binding, conversation)
    .where('position', '>=', from)
    .where('position', '<', to)
    .execute();
  const slots = new Map<number, Slot>(
    rows.map(({ position, role, speaker, text, saidAt, timeStated }) => [
      position,
      { role, speaker, text, statedAt: timeStated ? saidAt : null },
    ]),
  );
  const places = Array.from({ length: to - from }, (_, offset) => from + offset).flatMap((position) => {
    const role = slots.get(position)?.role;
    return (role ? [role] : roles).map((role) => ({
      conversation: conversation.name,
      externalId: null,
      position,
      role,
    }));
  });
  for (const { position, role } of await findErased(binding, conversation.markerKey, places)) {
    slots.set(position, { erased: true, role });
  }
  return [...slots].sort(([a], [b]) => a - b).map(([, slot]) => slot);
}
