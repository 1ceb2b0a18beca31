import { describe, expect, it } from 'vitest';
import { databases } from '../../test/support/databases.js';
import { testSubject } from '../../test/support/stores.js';
import { SedimentError } from '../memory/errors.js';
import { embedPending } from './embed-pending.js';
import { recall } from './recall.js';

const NOTES = [
  'We adopted a beagle from the shelter.',
  'The tax return is due at the end of the month.',
  'My brother teaches chemistry in Leeds.',
  'The staging database runs out of connections every night.',
  'I went trekking in the Dolomites over the summer.',
  'The sourdough needs another hour to rise.',
];

const texts = async (memory, query, options = {}) =>
  (await memory.recall(query, options)).hits.map(({ text }) => text);

/** An embedder that counts letters: useless for meaning, but real enough to be replaced. */
function countingEmbedder(id, size, onEmbed = (_texts) => {}) {
  const vectorOf = (text) => {
    const vector = new Float32Array(size);
    for (const letter of text) vector[letter.charCodeAt(0) % size] += 1;
    return vector;
  };
  return {
    id,
    async embed(texts, purpose) {
      if (purpose === 'document') onEmbed(texts);
      return texts.map((text) => ({ vector: vectorOf(text) }));
    },
  };
}

describe.each(databases)('recall by meaning on $name', ({ create }) => {
  async function withNotes(notes = NOTES, database?: string) {
    const subject = await testSubject({ database: database ?? (await create()), embedder: undefined });
    for (const [number, note] of notes.entries())
      await subject.memory.add(note, { conversation: `${number}` });
    await subject.memory.consolidate();
    return subject;
  }

  it('finds what shares no word with the question, and nothing when nothing is relevant', async () => {
    const { memory } = await withNotes();
    expect((await texts(memory, 'Which dog do I have?'))[0]).toContain('beagle');
    expect((await texts(memory, 'mountain hikes'))[0]).toContain('Dolomites');
    for (const query of ['Who won the chess olympiad?', 'Explain quantum tunnelling', 'ok, thanks']) {
      expect(await memory.recall(query), query).toEqual({ hits: [], notices: [] });
    }
  });

  it('gives every relevant memory of a message that one of them stands in for', async () => {
    const { memory } = await withNotes([
      ...NOTES,
      'I play the cello. I also started learning oboe last month.',
    ]);
    expect((await texts(memory, 'What instruments do I play?')).join()).toMatch(/cello.*oboe|oboe.*cello/);
  });

  it('finds the middle of a long message, and shows only that passage', async () => {
    const filler = (word) =>
      `The committee reviewed the ${word} budget and made no change to it. `.repeat(60);
    const long = `${filler('printing')}\n\nThe violinist broke her wrist, so the recital is off.\n\n${filler('travel')}`;
    const { memory } = await withNotes([...NOTES, long]);
    for (const query of ['Which musician got injured?', 'wrist']) {
      const [hit] = (await memory.recall(query, { only: 'episodes' })).hits;
      expect(hit).toMatchObject({
        text: expect.stringContaining('violinist'),
        episode: { text: long.trim() },
      });
      expect(hit.text.length).toBeLessThan(1_000);
    }
  });

  it('is driven by the question, before or after a long pasted log', async () => {
    const { memory } = await withNotes();
    const line = (_, number) =>
      `2026-03-01T02:${number % 60} ERROR staging database out of connections pid=${number}`;
    const log = Array.from({ length: 400 }, line).join('\n');
    const question = 'Anyway, what does my brother teach?';
    for (const query of [`${log}\n${question}`, `${question}\n\`\`\`\n${log}\n\`\`\``]) {
      expect((await texts(memory, query))[0]).toContain('chemistry');
    }
  });

  it('finds a message at once, with a notice, and by meaning when another store has embedded it', async () => {
    const database = await create();
    const { memory } = await withNotes(NOTES, database);
    await memory.add('The cello needs new strings.');
    expect(await memory.recall('cello', { limit: 1 })).toMatchObject({
      hits: [{ text: 'The cello needs new strings.' }],
      notices: [expect.stringMatching(/^1 of \d+ texts have no vectors/)],
    });
    await withNotes([], database);
    expect(await memory.recall('musical instrument', { limit: 1 })).toMatchObject({
      hits: [{ text: expect.stringContaining('cello') }],
      notices: [],
    });
  });

  it('explains a score as a sum', async () => {
    const { memory } = await withNotes();
    const [{ score, explanation }] = (await memory.recall('beagle', { explain: true })).hits;
    expect(Object.values(explanation).reduce((sum, part) => sum + part)).toBeCloseTo(score);
    expect(explanation).toMatchObject({ keywords: expect.any(Number), meaning: expect.any(Number) });
    expect((await memory.recall('beagle')).hits[0]).not.toHaveProperty('explanation');
  });

  it.each([16, 40])(
    'goes on by keyword under a new embedder of size %i, and resumes its rebuild',
    async (size) => {
      const database = await create();
      const first = await testSubject({ database, embedder: countingEmbedder('old', 16) });
      await first.memory.add(
        Array.from({ length: 300 }, (_, number) => ({ role: 'tool', content: `crate ${number}` })),
      );
      await first.memory.consolidate();

      const interruption = new AbortController();
      let embedded = 0;
      const embedder = countingEmbedder('new', size, ({ length }) => (embedded += length));
      const { memory } = await testSubject({ database, embedder });
      const found = { hits: [{ text: 'crate 217' }] };
      const search = () => memory.recall('crate 217', { limit: 1 });
      expect(await search()).toMatchObject({ ...found, notices: [expect.stringMatching(/^300 of 300/)] });

      const interrupted = memory.consolidate({
        signal: interruption.signal,
        onProgress: () => interruption.abort(),
      });
      await expect(interrupted).rejects.toMatchObject({ code: 'aborted' });
      expect(await search()).toMatchObject({
        ...found,
        notices: [expect.stringMatching(/^(?!300)\d+ of 300/)],
      });
      await memory.consolidate();
      expect(await search()).toMatchObject({ ...found, notices: [] });
      expect(embedded).toBe(300);
    },
  );

  it('embeds chosen texts, and leaves a backlog for later', async () => {
    const embedded = [];
    const embedder = countingEmbedder('letters', 16, (texts) => embedded.push(...texts));
    const { memory, workspace } = await testSubject({ database: await create(), embedder });
    const { episodeIds } = await memory.add(NOTES.map((content) => ({ role: 'tool', content })));
    for (const _ of [1, 2]) await embedPending(workspace, { only: episodeIds.slice(2, 3) });
    expect(embedded).toEqual([NOTES[2]]);
    await memory.consolidate();
    expect(embedded.sort()).toEqual(NOTES.toSorted());
  });

  it('keeps the first order, and says so, when the reranker fails', async () => {
    const { memory, workspace } = await testSubject({ database: await create() });
    await memory.add('The cello needs new strings.');
    const score = () => Promise.reject(new SedimentError('model_unavailable', 'Its thread stopped.'));
    const encoders = { ...workspace.encoders, reranker: async () => ({ model: { score } }) };
    expect(await recall({ ...workspace, encoders }, 'cello')).toMatchObject({
      hits: [{ type: 'episode' }],
      notices: [expect.stringMatching(/not reranked.*thread stopped/)],
    });
  });

  it('falls back on keywords, and says so, when the embedder fails', async () => {
    const embedder = { id: 'broken', embed: () => Promise.reject(new Error('no route')) };
    const { memory } = await testSubject({ database: await create(), embedder });
    await memory.add('The cello needs new strings.');
    expect(await memory.recall('cello')).toMatchObject({
      hits: [{ type: 'episode' }],
      notices: [expect.stringMatching(/keyword only.*no route/)],
    });
  });
});
