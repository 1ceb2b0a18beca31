import { authorshipOf } from '../messages/authorship.js';
import { roleNamed } from '../messages/columns.js';
import { type Fields, fields, isObject, label, list, scalars, text, time } from '../messages/fields.js';
import { readContent } from '../messages/read-message.js';
import { shownMessages } from './branches.js';
import { damage, eachRecord, entriesOf, type Format, type ImportItem } from './format.js';

/** A reply holds its reasoning and its tool calls as folded blocks. */
const FOLDED = /<details type="\w+"/;

/** One chat, or the list that "Export All Chats" saves. */
export const openWebui: Format = {
  name: 'open-webui',
  description: 'an Open WebUI export',
  matchesRecord(value) {
    const record = fields(value);
    return isObject(fields(chatIn(record).history).messages) || Array.isArray(fields(record.chat).messages);
  },
  read: (file) => eachRecord(file, (value, where, index) => readChat(fields(value), where, index)),
};

function chatIn(record: Fields): Fields {
  return isObject(record.chat) ? record.chat : record;
}

function* readChat(record: Fields, where: string, thread: number): Generator<ImportItem> {
  const chat = chatIn(record);
  const history = fields(chat.history);
  // The history has every branch. The list beside it is a copy of one, and may lag behind.
  const tree = Object.values(fields(history.messages));
  const shown = yield* shownMessages(
    tree.length > 0 ? tree : list(chat.messages),
    ({ id, parentId, timestamp }) => ({ id: label(id), parent: label(parentId), order: Number(timestamp) }),
    label(history.currentId),
  );

  const metadata = scalars({ title: text(record.title) ?? text(chat.title) });
  const common = { where, thread, conversation: label(record.id) ?? label(chat.id), metadata };
  for (const message of shown) {
    const role = roleNamed(text(message.role));
    if (!role) {
      yield damage(where, 'a message has no known role');
      continue;
    }
    const words = authorshipOf(role, readContent(message.content));
    const said = {
      ...common,
      id: label(message.id),
      role,
      at: time(message.timestamp),
      editedAt: time(record.updated_at),
    };
    yield* entriesOf(said, role === 'user' ? words : { ...words, own: unfolded(words.own) });
  }
}

function unfolded(reply: string): string {
  const [before = '', ...blocks] = reply.split(FOLDED);
  return before + blocks.map((block) => block.split('</details>').slice(1).join('</details>')).join('');
}
