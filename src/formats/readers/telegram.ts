import { formatInstant, parseInstant } from '../../memory/time.js';
import { type Fields, fields, label, list, scalars, text, time } from '../messages/fields.js';
import { DELETED_ACCOUNT, eachRecord, entriesOf, type Format, type ImportItem, skip } from './format.js';

/** Telegram Desktop's `result.json`, of one chat or of a whole account. */
export const telegram: Format = {
  name: 'telegram',
  description: 'a Telegram export',
  hasParticipants: true,
  matchesRecord: (value) => chatsIn(fields(value)).some((chat) => list(chat.messages).some(isMessage)),
  read: (file) =>
    eachRecord(file, (value, where) => chatsIn(fields(value)).flatMap((chat) => readChat(chat, where))),
};

function chatsIn(record: Fields): Fields[] {
  return [record, ...list(fields(record.chats).list), ...list(fields(record.left_chats).list)].map(fields);
}

function isMessage(value: unknown): boolean {
  const message = fields(value);
  const hasSender = (message.type === 'message' && 'from' in message) || 'actor' in message;
  return hasSender && 'date' in message && 'text' in message;
}

function readChat(chat: Fields, where: string): ImportItem[] {
  const name = label(chat.id) ?? label(chat.name);
  const common = {
    where,
    conversation: name && `telegram:${name}`,
    metadata: scalars({ title: text(chat.name) }),
  };
  return list(chat.messages)
    .map(fields)
    .flatMap((message) => {
      if (message.type === 'service') return skip('system notice');
      const isBot = chat.type === 'bot_chat' && message.from_id === `user${chat.id}`;
      const said = {
        ...common,
        id: label(message.id),
        role: isBot ? 'assistant' : 'user',
        name: label(message.from) ?? label(message.from_id) ?? DELETED_ACCOUNT,
        at: timeOf(message.date, message.date_unixtime),
        editedAt: timeOf(message.edited, message.edited_unixtime),
      } as const;
      const runs = (Array.isArray(message.text) ? message.text : [message.text]).map(toRun);
      const written = (isQuote?: boolean): string[] =>
        runs.flatMap((run) => (isQuote === undefined || run.isQuote === isQuote ? run.words : []));
      const words =
        'forwarded_from' in message && message.forwarded_from !== message.from
          ? { own: '', quoted: [written().join('')], author: label(message.forwarded_from) }
          : { own: written(false).join(''), quoted: written(true) };
      return entriesOf(said, words, 'media or deleted');
    });
}

/** Text is a list of runs, one for each change of style. */
function toRun(run: unknown): { words: string; isQuote: boolean } {
  if (typeof run === 'string') return { words: run, isQuote: false };
  const { type, text: shown, href } = fields(run);
  const words = typeof shown === 'string' ? shown : '';
  return { words: text(href) ? `${words} (${href})` : words, isQuote: type === 'blockquote' };
}

/** `date` is in the exporting computer's time zone, so its difference from the epoch time is that zone's offset. */
function timeOf(date: unknown, unixtime: unknown): string | number | undefined {
  const ms = Number(unixtime) * 1_000;
  const wall = parseInstant(text(date) ?? '');
  if (!wall || !(ms > 0)) return time(unixtime) ?? time(date);
  const offsetMinutes = Math.round((wall.ms - ms) / 60_000);
  return Math.abs(offsetMinutes) <= 14 * 60 ? formatInstant({ ms, offsetMinutes }) : time(unixtime);
}
