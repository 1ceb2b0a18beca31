import { authorshipOf } from '../messages/authorship.js';
import { type Fields, fields, isObject, label, list, scalars, text, time } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import { linesOf } from '../text/lines.js';
import { outlineOf, proseOf, splitSections, underHeadings } from '../text/sections.js';
import { shownMessages } from './branches.js';
import { damage, eachRecord, entriesOf, type Format, type ImportItem } from './format.js';

const ROOT = '00000000-0000-4000-8000-000000000000';
const PASTE_NAME = /^(?:paste(?:-\d+)?\.txt)?$/;

function isMemories(record: Fields): boolean {
  return ['conversations_memory', 'project_memories', 'memory_files'].some((key) => key in record);
}

export const claudeAi: Format = {
  name: 'claude-ai',
  description: 'a Claude.ai export',
  matchesRecord: (value) => 'chat_messages' in fields(value) || isMemories(fields(value)),
  read: (file) =>
    eachRecord(file, (value, where, index) =>
      isMemories(fields(value))
        ? readMemories(fields(value), where)
        : readConversation(fields(value), where, index),
    ),
};

function* readConversation(record: Fields, where: string, thread: number): Generator<ImportItem> {
  if (!Array.isArray(record.chat_messages)) return yield damage(where, 'it has no list of chat_messages');
  const shown = yield* shownMessages(
    record.chat_messages,
    ({ uuid, parent_message_uuid: parent, created_at }) => ({
      id: label(uuid),
      parent: parent === ROOT ? undefined : label(parent),
      order: Date.parse(text(created_at) ?? ''),
    }),
    label(record.current_leaf_message_uuid),
  );

  const common = {
    where,
    thread,
    conversation: label(record.uuid),
    metadata: scalars({ title: text(record.name) }),
  };
  for (const message of shown) {
    const role = message.sender === 'human' ? 'user' : message.sender;
    if (role !== 'user' && role !== 'assistant') {
      yield damage(where, 'a message has no known sender');
      continue;
    }
    // `text` also has reasoning and placeholders, so use it only if there are no content blocks.
    const content = readContent(list(message.content).length > 0 ? message.content : message.text);
    // A long paste becomes an attachment that is named paste.txt or has no name. Uploaded files are left out.
    const pastes = list(message.attachments)
      .map(fields)
      .filter((file) => PASTE_NAME.test(text(file.file_name) ?? ''));
    const attached = [...content.attached, ...pastes.flatMap((file) => text(file.extracted_content) ?? [])];
    const said = { ...common, id: label(message.uuid), role, at: time(message.created_at) } as const;
    yield* entriesOf(said, authorshipOf(role, { ...content, attached }));
  }
}

/** Claude's own notes about the user. They are prose, and not the user's words. */
function* readMemories(record: Fields, where: string): Generator<ImportItem> {
  const files = list(record.memory_files).map((file, index) => [label(fields(file).path) ?? index, file]);
  const notes = [
    ['conversations', record.conversations_memory],
    ...Object.entries(fields(record.project_memories)),
    ...(isObject(record.memory_files) ? Object.entries(record.memory_files) : files),
  ];
  for (const [name, note] of notes) {
    const conversation = `claude-memory:${label(record.account_uuid) ?? ''}:${name}`;
    const { prose, remarks } = proseOf(linesOf(text(note) ?? text(fields(note).content) ?? ''));
    yield* remarks;
    for (const section of splitSections(outlineOf(prose))) {
      const metadata = scalars({ heading: section.headings.join(' > ') || undefined });
      yield {
        type: 'entry',
        where,
        conversation,
        role: 'user',
        origin: 'import',
        text: underHeadings(section.headings, section.text),
        metadata,
      };
    }
  }
}
