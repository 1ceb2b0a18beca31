import { authorshipOf } from '../messages/authorship.js';
import { type Fields, fields, label, list, scalars, text, time } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import { shownMessages } from './branches.js';
import { eachRecord, entriesOf, type Format, type ImportItem, skip } from './format.js';

const NO_PARENT = '00000000-0000-0000-0000-000000000000';

/** The anchors of citations. Models write their private-use characters as they are, or as escapes. */
const CITATION = /(?:\\ue20[0-6]|[\ue200-\ue206])(?:turn\d+[a-z]+\d+)?/g;

export const librechat: Format = {
  name: 'librechat',
  description: 'a LibreChat export',
  matchesRecord: (value) =>
    messagesOf(fields(value)).some((each) => 'isCreatedByUser' in each && 'messageId' in each),
  read: (file) => eachRecord(file, (value, where, index) => readConversation(fields(value), where, index)),
};

/** The messages come as a list, or as a tree. */
function messagesOf(record: Fields): Fields[] {
  const messages = list(record.messagesTree ?? record.messages).map(fields);
  for (const message of messages) for (const child of list(message.children)) messages.push(fields(child));
  return messages;
}

function* readConversation(record: Fields, where: string, thread: number): Generator<ImportItem> {
  const shown = yield* shownMessages(messagesOf(record), ({ messageId, parentMessageId, createdAt }) => ({
    id: label(messageId),
    parent: parentMessageId === NO_PARENT ? undefined : label(parentMessageId),
    order: Date.parse(text(createdAt) ?? ''),
  }));

  const common = {
    where,
    thread,
    conversation: label(record.conversationId),
    metadata: scalars({ title: text(record.title) }),
  };
  for (const message of shown) {
    if (message.error === true) {
      yield skip('written by the host');
      continue;
    }
    const role = message.isCreatedByUser === true ? 'user' : 'assistant';
    const blocks = readContent(list(message.content).filter((part) => fields(part).type !== 'error'));
    const words = authorshipOf(role, blocks.spoken.length > 0 ? blocks : readContent(message.text));
    const said = {
      ...common,
      id: label(message.messageId),
      role,
      at: time(message.createdAt),
      editedAt: time(message.updatedAt),
    } as const;
    yield* entriesOf(said, role === 'user' ? words : { ...words, own: words.own.replace(CITATION, '') });
  }
}
