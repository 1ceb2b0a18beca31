import { describe, expect, it } from 'vitest';
import { databases } from '../../test/support/databases.js';
import { testSubject } from '../../test/support/stores.js';

const texts = async (memory, query, options = {}) =>
  (await memory.recall(query, options)).hits.map(({ text }) => text);

const said = (...contents) => contents.map((content) => ({ role: 'user' as const, content }));

describe.each(databases)('recall by keyword on $name', ({ create }) => {
  const open = async () => testSubject({ database: await create() });

  it('finds a word in any script, whatever its accents or ending', async () => {
    const { memory } = await open();
    const examples = [
      ['杭州', '我下周去杭州参加婚礼'],
      ['京都', '来月は京都で友達に会います'],
      ['ラーメン', '昨日ラーメンを食べました'],
      ['부산', '저는 다음 달에 부산으로 이사합니다'],
      ['เชียงใหม่', 'ฉันจะไปเที่ยวเชียงใหม่เดือนหน้า'],
      ['Москва', 'Я давно живу в Москве'],
      ['αθηνα', 'Μένω κοντά στο κέντρο της Αθήνας'],
      ['مدرسة', 'ذهبت إلى المدرسة أمس'],
      ['दिल्ली', 'मैं दिल्ली में रहता हूँ'],
      ['cafe', 'We met at the café'],
      ['STRASSE', 'Die Straße ist gesperrt'],
      ['buying bicycles', 'Noor bought a bicycle'],
      ['🦊', 'Look, a 🦊!'],
    ];
    await memory.add(said(...examples.map(([, text]) => text)));
    for (const [query, text] of examples) expect((await texts(memory, query))[0], query).toBe(text);
  });

  it('finds one line in a long paste, and carries only the first paste whole', async () => {
    const { memory } = await open();
    const filler = 'The worker finished a request.\n'.repeat(10_000);
    const pastes = ['Monday', 'Tuesday'].map(
      (day) => `${filler}The Café had parties on ${day}.\n${filler}End`,
    );
    await memory.add(said(...pastes));
    for (const { hits, notices } of [await memory.recall('cafe party'), await memory.context('cafe party')]) {
      expect(hits.map(({ text }) => text.includes('The Café had parties'))).toEqual([true, true]);
      expect(pastes).toContain(hits[0].episode.text);
      expect(hits[1].episode.text).toBe(hits[1].text);
      expect(notices.join()).toMatch('only the matching passage');
    }
  });

  it('takes every query literally', async () => {
    const { memory } = await open();
    await memory.add(
      said(
        'The engine is in C',
        'The plugin is in C++',
        'Open lib/app.ts',
        'Open src/app.ts',
        'Open src/db.ts',
        'Green tea',
        "So what's next",
        'To be or not to be',
      ),
    );
    expect(await texts(memory, 'C++')).toEqual(['The plugin is in C++']);
    expect((await texts(memory, 'src/app.ts'))[0]).toBe('Open src/app.ts');
    expect(await texts(memory, 'tea AND')).toEqual(['Green tea']);
    expect(await texts(memory, '"tea')).toEqual(['Green tea']);
    expect(await texts(memory, "what's next")).toEqual(["So what's next"]);
    expect((await texts(memory, 'not to be'))[0]).toBe('To be or not to be');
    for (const query of ['', '  ', '*', '"', "'); drop table episodes; --", '\0', '\ud83d', '%_\\']) {
      expect(await texts(memory, query), query).toEqual([]);
    }
  });

  it('finds an entity under its other names, for as long as they are merged', async () => {
    const { memory } = await open();
    for (const content of [
      'I work at Globex.',
      'The Initech canteen is dreadful.',
      'Which canteen was that again?',
    ]) {
      await memory.add(content);
    }
    await memory.consolidate();
    const search = (query) => texts(memory, query, { only: 'episodes' });
    expect(await search('Globex')).toEqual(['I work at Globex.']);

    await memory.merge('Initech', 'Globex');
    expect((await search('How is the Globex canteen?'))[0]).toContain('dreadful');
    expect(await search('initech')).toContain('I work at Globex.');

    await memory.unmerge('Initech');
    expect(await search('initech')).not.toContain('I work at Globex.');
  });

  it("takes a speaker's alias for the speaker", async () => {
    const { memory } = await open();
    await memory.add([{ role: 'user', name: 'Margaret', content: 'I live in Leeds, by the river.' }]);
    await memory.add([{ role: 'user', name: 'Tom', content: 'I live in Hull.' }]);
    await memory.consolidate();
    await memory.merge('Peggy', 'Margaret');
    expect((await texts(memory, 'Where does Peggy live?'))[0]).toContain('Leeds');
  });

  it('finds text that came with a NUL or half an emoji', async () => {
    const { memory } = await open();
    await memory.add(said('harbour\0crane', 'lighthouse \ud83d keeper'));
    expect(await texts(memory, 'lighthouse\0')).toHaveLength(1);
    expect((await texts(memory, 'harbour crane harbourcrane'))[0]).toContain('harbour');
  });
});
