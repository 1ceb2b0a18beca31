import { isUtf8 } from 'node:buffer';
import { type Fields, fields, label, list, scalars, text, time } from '../messages/fields.js';
import { DELETED_ACCOUNT, eachRecord, entriesOf, type Format, type ImportItem, skip } from './format.js';

const NOTICE_TYPES = ['Call', 'Subscribe', 'Unsubscribe', 'Plan', 'Payment'];

/** Newer exports give notices no type, so they are recognised by their English wording. */
const NOTICE =
  /^(?:You are now connected on Messenger|Liked a message|Reacted \S{1,16} to your message)\.?\s*$/;
const NOTICE_AFTER_NAME =
  /^ (?:sent (?:an attachment|a (?:link|photo|sticker|voice message|live location))|reacted \S{1,16} to your message|(?:left|created) the group|changed the group photo|(?:named the group|changed the theme to|set the nickname for) .{1,200})\.?\s*$/;

/** A thread from Facebook's or Instagram's download, or from Messenger's own download of encrypted chats. */
export const messenger: Format = {
  name: 'messenger',
  description: 'a Messenger export',
  hasParticipants: true,
  matchesRecord(value) {
    const thread = fields(value);
    const isPost = (post: Fields): boolean =>
      ('sender_name' in post && 'timestamp_ms' in post) || ('senderName' in post && 'threadName' in thread);
    return list(thread.messages).map(fields).some(isPost);
  },
  read: (file) => eachRecord(file, (value, where) => readThread(fields(value), where)),
};

function readThread(thread: Fields, where: string): ImportItem[] {
  const title = repaired(thread.title ?? thread.threadName);
  const people = list(thread.participants).flatMap((each) => repaired(fields(each).name ?? each) ?? []);
  // A thread's folder keeps its name when it moves from the inbox to the archive.
  const key = text(thread.thread_path)?.split('/').at(-1) ?? title ?? people.sort().join(', ');
  const common = { where, conversation: key ? `messenger:${key}` : undefined, metadata: scalars({ title }) };
  const sentAt = (post: Fields): unknown => post.timestamp_ms ?? post.timestamp;
  const oldestFirst = list(thread.messages)
    .map(fields)
    .reverse()
    .sort((one, other) => Number(sentAt(one)) - Number(sentAt(other)));

  return oldestFirst.flatMap((post) => {
    if (post.is_unsent === true || post.isUnsent === true) return skip('media or deleted');
    const name = repaired(post.sender_name ?? post.senderName)?.trim() ?? DELETED_ACCOUNT;
    const own = repaired(post.content ?? post.text) ?? '';
    if (isNotice(post, name, own)) return skip('system notice');
    const shared = repaired(fields(post.share).share_text);
    const said = { ...common, role: 'user', name, at: time(sentAt(post)) } as const;
    return entriesOf(said, { own, quoted: shared ? [shared] : [] }, 'media or deleted');
  });
}

function isNotice(post: Fields, name: string, words: string): boolean {
  if (NOTICE_TYPES.includes(label(post.type) ?? '') || 'call_duration' in post || 'users' in post)
    return true;
  const actor = [name, name.split(' ')[0], 'You'].find((each) => words.startsWith(`${each} `));
  return NOTICE.test(words) || (actor !== undefined && NOTICE_AFTER_NAME.test(words.slice(actor.length)));
}

/** Meta escapes each byte of UTF-8 as a character of its own, so "é" arrives as "Ã©". */
function repaired(value: unknown): string | undefined {
  const written = text(value);
  if (written === undefined || /[\u0100-\uffff]/.test(written)) return written;
  const bytes = Buffer.from(written, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : written;
}
