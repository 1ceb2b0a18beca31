import { unescapeXml } from '../../models/language/prompt-text.js';
import { type Fields, fields, label, list, scalars, text } from '../messages/fields.js';
import { readJsonRecords } from '../text/json-records.js';
import { openTextFile } from '../text/text-file.js';
import {
  eachRecord,
  entriesOf,
  type Format,
  type ImportItem,
  oncePerImport,
  skip,
  warning,
} from './format.js';

/** Every other subtype is a notice, such as that someone has joined. */
const SPOKEN_SUBTYPES = [
  undefined,
  'thread_broadcast',
  'me_message',
  'file_share',
  'file_comment',
  'bot_message',
];
const DAY_FILE = /([^\\/]+)[\\/]\d{4}-\d\d-\d\d\.json$/;
const REFERENCE = /<([@#!]?)([^<>|]{1,2000})(?:\|([^<>]{0,2000}))?>/g;

type Members = Map<string | undefined, { name: string | undefined; isBot: boolean }>;

/** A workspace's export, or a page of the API's `conversations.history`. */
export const slack: Format = {
  name: 'slack',
  description: 'a Slack export',
  mayLackUser: true,
  hasParticipants: true,
  matchesRecord: (value) =>
    messagesIn(value).some(({ type, ts }) => type === 'message' && /^\d{10}\.\d{6}$/.test(text(ts) ?? '')),
  async *read(file, options) {
    const roster = await file.source.nearby?.('../users.json');
    const members: Members = roster ? await readMembers(roster, options) : new Map();
    const channel = DAY_FILE.exec(file.source.path ?? file.source.name)?.[1];
    yield* eachRecord(file, (value, where) =>
      messagesIn(value)
        .toSorted((one, other) => Number(one.ts) - Number(other.ts))
        .flatMap((message) => readPost(message, where, channel, members)),
    );
  },
};

function messagesIn(value: unknown): Fields[] {
  const { messages } = fields(value);
  return (Array.isArray(messages) ? messages : [value]).map(fields);
}

const readMembers = oncePerImport(async (roster, options) => {
  const members: Members = new Map();
  for await (const { value } of readJsonRecords(await openTextFile(roster, options))) {
    const user = fields(value);
    members.set(label(user.id), {
      name: nameIn(fields(user.profile)) ?? nameIn(user),
      isBot: user.is_bot === true,
    });
  }
  return members;
});

function nameIn(profile: Fields): string | undefined {
  return label(profile.real_name) ?? label(profile.display_name) ?? label(profile.name);
}

function readPost(
  message: Fields,
  where: string,
  channel: string | undefined,
  members: Members,
): ImportItem[] {
  if (!SPOKEN_SUBTYPES.includes(text(message.subtype))) return [skip('system notice')];
  const user = label(message.user);
  const profileName = nameIn(fields(message.user_profile));
  if (user && profileName && !members.has(user)) members.set(user, { name: profileName, isBot: false });
  const member = user === undefined ? undefined : members.get(user);
  const name = member?.name ?? label(message.username) ?? nameIn(fields(message.bot_profile));
  const isBot =
    member?.isBot || user === undefined || user === 'USLACKBOT' || label(message.bot_id) !== undefined;

  const said = {
    where,
    conversation: channel && `slack:${channel}`,
    id: label(message.ts),
    role: isBot ? 'assistant' : 'user',
    name: name ?? user,
    at: label(message.ts),
    editedAt: label(fields(message.edited).ts),
    metadata: scalars({ channel, thread: label(message.thread_ts) }),
  } as const;
  // Shared messages and the previews of links.
  const attached = list(message.attachments)
    .map(fields)
    .map(({ title, text: body }) => [title, body].flatMap((each) => text(each) ?? []).join('\n'));
  const words = {
    own: toPlain(text(message.text) ?? '', members),
    quoted: attached.map((each) => toPlain(each, members)),
  };
  const unnamed =
    'Some speakers are known only by id. Import the whole export, whose users.json has their names.';
  return [
    ...entriesOf(said, words, 'media or deleted'),
    ...(name === undefined && !isBot ? [warning(unnamed)] : []),
  ];
}

/** Slack writes mentions, channels and links in angle brackets, and escapes the ones that were typed. */
function toPlain(markup: string, members: Members): string {
  const resolve = (_: string, sigil: string, target: string, shown: string | undefined): string => {
    if (sigil === '@') return `@${members.get(target)?.name ?? shown ?? target}`;
    if (sigil === '#') return `#${shown || target}`;
    if (sigil === '!') return shown ?? `@${target}`;
    return shown && !target.endsWith(shown) ? `${shown} (${target})` : shown || target;
  };
  return unescapeXml(markup.replace(REFERENCE, resolve));
}
