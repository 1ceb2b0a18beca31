import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { readFile } from '../../../test/support/read-file.js';

const stamp = (locale: string, date: Date) =>
  date.toLocaleString(locale, { dateStyle: 'short', timeStyle: 'short', timeZone: 'UTC' });

test('a chat reads the same from any phone and locale', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom('Ines', '+351 21 555', '🦊'), spokenText), {
        minLength: 1,
        maxLength: 6,
      }),
      fc.constantFrom('en-US', 'en-GB', 'de', 'es-MX', 'fi', 'ja', 'ko', 'zh-TW', 'ar-EG'),
      fc.boolean(),
      async (posts, locale, ios) => {
        const dates = posts.map((_, index) => new Date(Date.UTC(2025, 9, 20 + 5 * index, 5 * index, 7)));
        const write = (header: (date: Date) => string) =>
          posts.map(([name, text], index) => `${header(dates[index] as Date)}${name}: ${text}`).join('\r\n');
        const chat = await readFile(
          write((date) => (ios ? `\u200e[${stamp(locale, date)}] ` : `${stamp(locale, date)} - `)),
        );
        expect(chat.said).toEqual(posts.map(([name, text]) => `${name}: ${text}`));
        expect(chat.times).toEqual(dates.map((date) => date.toISOString()));
        expect(chat.identities).toEqual(
          (await readFile(write((date) => `${stamp('sv', date)} - `))).identities,
        );
      },
    ),
    { ...seeded, numRuns: 100 },
  ));

test("notices and placeholders are nobody's words", async () => {
  const lines = [
    'Messages and calls are end-to-end encrypted.',
    'Rui changed the subject to "Trip: day 1"',
    'Rui: <Medien ausgeschlossen>',
    'Rui: <メディアなし>',
    'Rui: \u200eBild weggelassen',
    'Rui: This message was deleted',
    'Rui: IMG-0042.jpg (file attached)\nOur tent',
    'Ines: See you at 6 <This message was edited>',
    'Ines: <3',
  ];
  const { said } = await readFile(lines.map((line) => `20/03/2026, 09:15 - ${line}`).join('\n'));
  expect(said).toEqual(['Rui: Our tent', 'Ines: See you at 6', 'Ines: <3']);
});

test("a caption is kept without the iPhone's word for its picture", async () => {
  const { said } = await readFile(
    '\u200e[20.03.26, 09:15:00] Rui: Our tent \u200eBild weggelassen\n[20.03.26, 09:16:00] Rui: שלום \u200eRui',
  );
  expect(said).toEqual(['Rui: Our tent', 'Rui: שלום Rui']);
});

test('the same words twice in a minute are two messages', async () => {
  const { identities } = await readFile('20/03/2026, 09:15 - Rui: no\n'.repeat(2));
  expect(new Set(identities).size).toBe(2);
});

test('an ambiguous date needs the flag, unless a notice settles it', async () => {
  const chat = '03/04/2026, 09:15 - Rui: hello\n';
  await expect(readFile(chat)).rejects.toThrow('--date-order');
  expect((await readFile(chat, { dateOrder: 'mdy' })).times).toEqual(['2026-03-04T09:15:00.000Z']);
  expect((await readFile(`${chat}14/04/2026, 10:00 - Rui left`)).times).toEqual(['2026-04-03T09:15:00.000Z']);
});

test('naming the user or the zone changes no identity', async () => {
  const chat = '20/03/2026, 09:15 - Rui: hello\n20/03/2026, 09:16 - Ines: hi';
  const [plain, named] = [await readFile(chat), await readFile(chat, { me: 'ines', timeZone: 'Asia/Tokyo' })];
  expect(named.said).toEqual(['Rui: hello', 'user: hi']);
  expect(named.identities).toEqual(plain.identities);
  expect([plain.warnings.length, named.warnings.length]).toEqual([1, 0]);
});

test('a later export that has lost its oldest messages is the same chat', async () => {
  const [old, recent] = ['20/03/2026, 09:15 - Rui: hello\n', '21/03/2026, 09:15 - Rui: again\n'];
  const first = await readFile(old + recent, { name: 'WhatsApp Chat - Rui.zip/_chat.txt' });
  const second = await readFile(recent, { name: 'WhatsApp Chat - Rui (1).zip/_chat.txt' });
  expect(second.identities).toEqual(first.identities.slice(1));
});

test.each([
  ['\u200eIch wohne jetzt in Kiel', 'Ich wohne jetzt in Kiel'],
  ['Next.js (version 15)', 'Next.js (version 15)'],
  ['<div>', '<div>'],
  ['A las ocho <Se editó este mensaje.>', 'A las ocho'],
  ['Plan de viaje.pdf (archivo adjunto)\nEl plan', 'El plan'],
  ['Se eliminó este mensaje.', undefined],
  ['Du hast diese Nachricht gelöscht.', undefined],
])('on Android, the typed part of %j is %j', async (body, typed) => {
  expect((await readFile(`14.03.25, 09:06 - Bram: ${body}`)).entries[0]?.text).toBe(typed);
});
