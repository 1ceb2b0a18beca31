import { type Fields, fields, isObject, label, list, scalars, text, time } from '../messages/fields.js';
import { DELETED_ACCOUNT, eachRecord, entriesOf, type Format, type ImportItem, skip } from './format.js';

/** Every other type is a system notice. The numeric types are bots' replies to commands. */
const SPOKEN_TYPES = [undefined, 'Default', 'Reply', 'ChatInputCommand', 'ContextMenuCommand', '20', '23'];
const CHANNEL_FOLDER = /(?:^|[\\/])c?(\d{15,})[\\/]messages\.json$/;

/** A channel as DiscordChatExporter saves it, or the user's own messages from Discord's data package. */
export const discord: Format = {
  name: 'discord',
  description: 'a Discord export',
  hasParticipants: true,
  matchesRecord(value) {
    const record = fields(value);
    return (isObject(record.guild) && Array.isArray(record.messages)) || isOwnMessage(record);
  },
  read(file) {
    const channel = CHANNEL_FOLDER.exec(file.source.path ?? file.source.name)?.[1];
    return eachRecord(file, (value, where) =>
      isOwnMessage(fields(value))
        ? readOwnMessage(fields(value), where, channel)
        : readChannel(fields(value), where),
    );
  },
};

function isOwnMessage(record: Fields): boolean {
  return ['ID', 'Timestamp', 'Contents', 'Attachments'].every((key) => key in record);
}

function readOwnMessage(message: Fields, where: string, channel: string | undefined): ImportItem[] {
  // The package's times are in UTC, and older ones don't say so.
  const at = text(message.Timestamp)?.replace(/ \d\d:\d\d:\d\d$/, '$&Z');
  const said = {
    where,
    conversation: channel && `discord:${channel}`,
    id: label(message.ID),
    role: 'user',
    at,
  } as const;
  return entriesOf(said, { own: text(message.Contents) ?? '' }, 'media or deleted');
}

function readChannel(record: Fields, where: string): ImportItem[] {
  const channel = fields(record.channel);
  const id = label(channel.id);
  const common = {
    where,
    conversation: id && `discord:${id}`,
    metadata: scalars({ channel: text(channel.name), server: text(fields(record.guild).name) }),
  };
  return list(record.messages)
    .map(fields)
    .flatMap((message) => {
      if (!SPOKEN_TYPES.includes(label(message.type))) return skip('system notice');
      const author = fields(message.author);
      const said = {
        ...common,
        id: label(message.id),
        role: author.isBot === true ? 'assistant' : 'user',
        name: label(author.nickname) ?? label(author.name) ?? DELETED_ACCOUNT,
        at: time(message.timestamp),
        editedAt: time(message.timestampEdited),
      } as const;
      const embedded = list(message.embeds)
        .map(fields)
        .flatMap(({ title, description }) => [title, description]);
      const quoted = [fields(message.forwardedMessage).content, ...embedded].flatMap(
        (each) => text(each) ?? [],
      );
      return entriesOf(said, { own: text(message.content) ?? '', quoted }, 'media or deleted');
    });
}
