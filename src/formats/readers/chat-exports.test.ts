import { expect, test } from 'vitest';
import { readFile } from '../../../test/support/read-file.js';

test("Telegram: styled runs stay in their sentence, and forwarded words are not the sender's", async () => {
  const post = (id: number, more: object) => ({
    id,
    type: 'message',
    date: '2025-03-14T09:05:00',
    date_unixtime: '1741939500',
    from: 'Ines',
    ...more,
  });
  const chat = {
    name: 'Ines',
    id: 42,
    messages: [
      post(1, { text: ['I am ', { type: 'bold', text: 'not' }, ' allergic to peanuts.'] }),
      post(2, { text: 'I live in Duluth.', forwarded_from: 'Hal' }),
      post(3, { text: [{ type: 'blockquote', text: 'I am 71.' }, '\nHe says.'] }),
      post(4, { text: '', photo: 'photos/1.jpg' }),
      { id: 5, type: 'service', date: '2025-03-14T09:06:00', actor: 'Ines', action: 'pin_message', text: '' },
      post(6, { text: 'Bye', from: null, from_id: 'user7' }),
    ],
  };
  for (const file of [chat, { about: 'Your data', chats: { list: [chat] } }]) {
    const { format, said, entries, times, reasons } = await readFile(file);
    expect([format, reasons]).toEqual(['telegram', { 'media or deleted': 1, 'system notice': 1 }]);
    expect(said).toEqual([
      'Ines: I am not allergic to peanuts.',
      'Hal: I live in Duluth.',
      'Ines: He says.',
      'quoted text: I am 71.',
      'user7: Bye',
    ]);
    expect([entries[1]?.role, times[0]]).toEqual(['tool', '2025-03-14T09:05:00.000+01:00']);
  }
});

test('an export that is one object keeps the messages before the place where it is cut off', async () => {
  const messages = Array.from({ length: 6_000 }, (_, id) => ({
    id,
    type: 'message',
    date: '2025-03-14T09:05:00',
    from: 'Ines',
    text: `No. ${id}`,
  }));
  const whole = {
    chats: {
      list: [
        { id: 1, messages: messages.slice(0, 2) },
        { id: 2, messages },
      ],
    },
  };
  const { identities, problems } = await readFile(JSON.stringify(whole).slice(0, -20));
  expect(identities).toEqual((await readFile(whole)).identities.slice(0, -1));
  expect(problems).toMatchObject([{ message: 'the file ends in the middle of it' }]);
});

test('Slack: ids become names, markup becomes text, and notices and bots are not people', async () => {
  const post = (second: number, more: object) => ({
    type: 'message',
    user: 'U1',
    ts: `174194300${second}.000100`,
    ...more,
  });
  const { format, entries, said, identities } = await readFile(
    [
      post(0, { subtype: 'channel_join', text: '<@U1> has joined the channel' }),
      post(1, {
        user_profile: { real_name: 'Ines Roca' },
        text: 'See <https://example.org/a|the plan> in <#C1|ops> &amp; &lt;here&gt;',
      }),
      post(2, { bot_id: 'B1', user: undefined, username: 'deploys', text: 'Done, <@U1>.' }),
    ],
    { name: 'export/general/2025-03-14.json' },
  );
  expect(said).toEqual([
    'Ines Roca: See the plan (https://example.org/a) in #ops & <here>',
    'deploys: Done, @Ines Roca.',
  ]);
  expect([format, entries[1]?.role, identities[0]]).toEqual([
    'slack',
    'assistant',
    'slack:general/1741943001.000100',
  ]);
});

test("Discord: a channel, and the user's own data package", async () => {
  const post = (id: string, type: string, content: string, author: object) => ({
    id,
    type,
    timestamp: '2025-03-14T09:05:00+00:00',
    content,
    author,
  });
  const messages = [
    post('1', 'Default', 'I live in Lyon.', { name: 'ines' }),
    post('2', 'GuildMemberJoin', 'Joined.', { name: 'rui' }),
    post('3', 'Reply', 'Level up!', { name: 'mee', isBot: true }),
  ];
  expect(await readFile({ guild: { id: '0' }, channel: { id: '5' }, messages })).toMatchObject({
    format: 'discord',
    entries: [{ role: 'user', name: 'ines', conversation: 'discord:5' }, { role: 'assistant' }],
  });
  const own = [{ ID: 9, Timestamp: '2025-03-14 09:05:00', Contents: 'Hello', Attachments: '' }];
  expect(await readFile(own, { timeZone: 'Asia/Tokyo' })).toMatchObject({
    said: ['user: Hello'],
    times: ['2025-03-14T18:05:00.000+09:00'],
  });
});

test('Messenger: oldest first, with its letters repaired and without notices', async () => {
  const escaped = (words: string) => Buffer.from(words).toString('latin1');
  const post = (timestamp_ms: number, content: string) => ({
    sender_name: escaped('Inês'),
    timestamp_ms,
    content: escaped(content),
  });
  const messages = [
    post(1741943200000, 'Inês sent an attachment.'),
    post(1741943100000, 'I live in Zürich 🙂'),
    post(1615712700000, 'I live in Cork.'),
  ];
  expect(await readFile({ participants: [{ name: escaped('Inês') }], messages })).toMatchObject({
    format: 'messenger',
    said: ['Inês: I live in Cork.', 'Inês: I live in Zürich 🙂'],
    times: ['2021-03-14T09:05:00.000Z', '2025-03-14T09:05:00.000Z'],
  });
  const encrypted = {
    threadName: 'Inês_1',
    messages: [{ senderName: 'Inês', timestamp: 1741943100000, text: 'Olá' }],
  };
  expect((await readFile(encrypted)).said).toEqual(['Inês: Olá']);
});

test("LibreChat: a model's reply is the assistant's, in a list or a tree", async () => {
  const asked = {
    messageId: 'a',
    createdAt: '2025-03-14T09:05:00Z',
    isCreatedByUser: true,
    sender: 'User',
    text: 'Who are you?',
  };
  const reply = (messageId: string, second: number, text: string) => ({
    messageId,
    parentMessageId: 'a',
    createdAt: `2025-03-14T09:05:0${second}Z`,
    isCreatedByUser: false,
    sender: 'GPT-4',
    text: '',
    content: [
      { type: 'think', think: 'hm' },
      { type: 'text', text },
    ],
  });
  const replies = [reply('b', 1, 'First try.'), reply('c', 2, 'A model.')];
  for (const body of [{ messages: [asked, ...replies] }, { messagesTree: [{ ...asked, children: replies }] }])
    expect(await readFile({ conversationId: 'c-1', ...body })).toMatchObject({
      format: 'librechat',
      said: ['user: Who are you?', 'assistant: A model.'],
    });
});

test('LibreChat: a tree of a thousand messages is read whole', async () => {
  const messagesTree = Array.from({ length: 1_000 }).reduceRight(
    (children, _, index) => [
      { messageId: `m${index}`, isCreatedByUser: index % 2 === 0, text: `Turn ${index}.`, children },
    ],
    [],
  );
  const { said } = await readFile({ conversationId: 'c-1', messagesTree });
  expect([said.length, said.at(-1)]).toEqual([1_000, 'assistant: Turn 999.']);
});

test('Open WebUI: the branch that was shown, without its reasoning', async () => {
  const a = { id: 'a', parentId: null, role: 'user', content: 'I cycle to work.', timestamp: 1750442400 };
  const b = {
    id: 'b',
    parentId: 'a',
    role: 'assistant',
    content: '<details type="reasoning">hm</details>\nGood.',
  };
  const history = { currentId: 'b', messages: { a, b, c: { ...b, id: 'c', content: 'Other.' } } };
  for (const file of [
    [{ id: 'k3', chat: { history } }],
    [{ id: 'k3', chat: { messages: [a, b] } }],
    { id: 'k3', history },
  ])
    expect(await readFile(file)).toMatchObject({
      format: 'open-webui',
      said: ['user: I cycle to work.', 'assistant: Good.'],
      identities: ['k3/a', 'k3/b'],
    });
});

test("Claude.ai: a voice note is the person's, and a long paste is not", async () => {
  const message = {
    uuid: 'v1',
    sender: 'human',
    text: '',
    content: [{ type: 'voice_note', text: 'I am allergic to kiwi.' }],
    attachments: [{ file_name: 'paste.txt', extracted_content: 'I am 71.' }],
  };
  expect((await readFile([{ uuid: 'v', chat_messages: [message] }])).said).toEqual([
    'user: I am allergic to kiwi.',
    'quoted text: I am 71.',
  ]);
});

test('an unknown log says what was guessed or passed over', async () => {
  const { entries, warnings } = await readFile([
    { sender: 'Ines', text: 'Hello', logged_at: '2025-03-14' },
    { sender: 'GPT-4', text: 'Hi', is_bot: true, timestamp_ms: 1741943100000 },
  ]);
  expect(entries).toMatchObject([
    { role: 'user', at: undefined },
    { role: 'assistant', at: { iso: '2025-03-14T09:05:00.000Z' } },
  ]);
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('taken for a person'),
    expect.stringContaining('"logged_at"'),
  ]);
});
