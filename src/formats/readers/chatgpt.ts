import {
  type Fields,
  fields,
  isObject,
  joined,
  label,
  list,
  scalars,
  text,
  time,
} from '../messages/fields.js';
import { activeBranch } from './branches.js';
import {
  damage,
  eachRecord,
  type Format,
  type ImportEntry,
  type ImportItem,
  type SkipReason,
  skip,
} from './format.js';

const MARKER = / ?\ue200([^\ue200\ue201]*)\ue201| ?【\d+(?::\d+)?†[^【】]*】|[\ue200-\ue206]/g;

export const chatgpt: Format = {
  name: 'chatgpt',
  description: 'a ChatGPT export',
  matchesRecord: (value) => isObject(fields(value).mapping) || 'current_node' in fields(value),
  read: (file) => eachRecord(file, (value, where, index) => readConversation(fields(value), where, index)),
};

function* readConversation(record: Fields, where: string, thread: number): Generator<ImportItem> {
  if (!isObject(record.mapping)) return yield damage(where, 'the conversation has no mapping of messages');
  const nodes = Object.entries(record.mapping).map(([id, node]) => {
    const { parent, message } = fields(node);
    const order = Number(fields(message).create_time) || 0;
    return { id, parent: label(parent), order, message: isObject(message) ? message : undefined };
  });
  const total = nodes.filter((node) => node.message).length;
  if (record.is_do_not_remember === true) return yield skip('marked do not remember', total);

  const conversation = label(record.conversation_id) ?? label(record.id);
  const metadata = scalars({ title: text(record.title) });
  const shown = activeBranch(nodes, label(record.current_node)).filter((node) => node.message);
  yield skip('abandoned branch', total - shown.length);
  let at = time(record.create_time);
  for (const { id, message = {} } of shown) {
    at = time(message.create_time) ?? at;
    const said = readMessage(message);
    if (typeof said === 'string') yield skip(said);
    else yield { type: 'entry', where, conversation, thread, id, at, metadata, ...said };
  }
}

function readMessage(message: Fields): Pick<ImportEntry, 'role' | 'text'> | SkipReason {
  const { role } = fields(message.author);
  const content = fields(message.content);
  if (role === 'tool' || (text(message.recipient) ?? 'all') !== 'all') return 'tool traffic';
  if (role !== 'user' && role !== 'assistant') return 'not dialogue';
  const hidden = fields(message.metadata).is_visually_hidden_from_conversation === true;
  const visibleKind = ['text', 'multimodal_text', undefined].includes(text(content.content_type));
  if (hidden || !visibleKind || message.channel === 'analysis') return 'not dialogue';

  const words = joined(list(content.parts).map(textOfPart));
  const cleaned = role === 'assistant' ? withoutMarkers(words) : words;
  return cleaned === '' ? 'no text' : { role, text: cleaned };
}

function textOfPart(part: unknown): string {
  return text(fields(part).content_type === 'audio_transcription' ? fields(part).text : part) ?? '';
}

/** Removes citation markers, and replaces each entity marker with the entity's name. */
function withoutMarkers(words: string): string {
  const replace = (marker: string, inside: string | undefined): string => {
    const name = /^entity\ue202\["[^"]*", ?"([^"]*)"/.exec(inside ?? '')?.[1];
    return name === undefined ? '' : `${marker.startsWith(' ') ? ' ' : ''}${name}`;
  };
  return words.replace(MARKER, replace).trim();
}
