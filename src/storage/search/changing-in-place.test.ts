import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { databases } from '../../../test/support/databases.js';
import { statementsOf } from '../../../test/support/statements.js';
import { testStore } from '../../../test/support/stores.js';
import { embedPending } from '../../recall/embed-pending.js';
import { internalsOf } from '../../store/open-store.js';
import { binarize } from './binary-vectors.js';
import { appendTexts, emptyBlock, idsWithoutVectors, withBinaryVectors, withoutTexts } from './block.js';
import { ScoreArrays } from './score-arrays.js';
import { Segment } from './segment.js';

const WORDS = ['crate', 'shed', 'ladder', 'rope', 'lamp'];
const HOUR_MS = 3_600_000;

function vectorOf(seed) {
  const vector = Float32Array.from({ length: 64 }, (_, at) => Math.sin(seed * 7.3 + at * at * (seed + 1)));
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

function textOf(number) {
  const entry = {
    id: `text-${number}`,
    scope: number % 11 ? 'global' : 'work',
    conversation: `chat-${Math.floor(number / 9) % 40}`,
    speaker: `speaker${number % 50}`,
    position: number,
    saidAt: number * 4 * HOUR_MS,
    recordedAt: 0,
    length: 1 + (number % 7),
    traits: 1,
  };
  return {
    entry,
    terms: new Map([
      [WORDS[number % 5], 1 + (number % 3)],
      [`word${number}`, 1],
    ]),
  };
}

/** All that a search can learn from a segment, by id. */
async function contentsOf(segment, terms) {
  const idAt = (index) => segment.entries[index]?.id;
  const { previous, next, session, sessionsInUse } = segment.order;
  const { cosines, parts } = await segment.estimateCosines(
    { model: 'm', vector: vectorOf(1) },
    segment.live,
    new ScoreArrays(),
  );
  const firstOfSession = new Map();
  const entries = segment.entries.flatMap((entry, index) => {
    if (!segment.live[index]) return [];
    if (!firstOfSession.has(session[index])) firstOfSession.set(session[index], entry.id);
    const links = [idAt(previous[index]), idAt(next[index]), firstOfSession.get(session[index])];
    return JSON.stringify([entry, links, cosines[index], parts[index], segment.indexOf(entry.id) === index]);
  });
  const matches = terms.map((term) => {
    const found = [];
    segment.forEachMatch(term, (index, count) => found.push(`${idAt(index)} ${count}`));
    return found.sort().join();
  });
  const { count, words, speakers, scopes } = segment;
  return { entries, matches, count, words, speakers, scopes, sessionsInUse };
}

async function expectSameAsFresh(steps) {
  const [blocks, segment, terms] = [[], new Segment('episode'), [...WORDS]];
  const save = (changed) => {
    for (const block of changed) blocks[block.number] = block;
    segment.applyBlocks(...changed);
  };
  let added = 0;
  for (const [action, size] of steps) {
    const block = blocks[size % blocks.length];
    if (action === 'add') {
      const texts = Array.from({ length: size }, () => textOf(added++));
      save([...appendTexts(blocks.at(-1) ?? emptyBlock(0), texts)]);
    } else if (action === 'search') {
      for (let lookup = 0; lookup < size; lookup++) segment.forEachMatch('word0', () => {});
    } else if (block && action === 'embed') {
      const passages = idsWithoutVectors(block).flatMap((id, slot) =>
        Array.from({ length: 1 + (slot % 3) }, (_, part) => ({
          id,
          signs: binarize(vectorOf(slot + part / 4)),
        })),
      );
      save([withBinaryVectors({ ...block, model: 'm' }, passages)]);
    } else if (block) {
      const ids = block.entries.filter((_, slot) => slot % (1 + (size % 7)) === 0).map(({ id }) => id);
      terms.push(...ids.map((id) => id.replace('text-', 'word')));
      save([withoutTexts(block, new Set(ids))]);
    }
  }
  const fresh = new Segment('episode');
  fresh.applyBlocks(...blocks);
  const contents = await contentsOf(segment, terms);
  expect(contents).toEqual(await contentsOf(fresh, terms));
  const holding = (word) =>
    blocks.flatMap(({ entries }) => entries).filter(({ position }) => WORDS[position % 5] === word);
  expect(contents.matches).toEqual(
    terms.map((term) =>
      holding(term)
        .map(({ id, position }) => `${id} ${1 + (position % 3)}`)
        .sort()
        .join(),
    ),
  );
}

test('after any additions, embeddings and removals, a segment is as one loaded afresh', async () => {
  const step = fc.tuple(fc.constantFrom('add', 'embed', 'remove'), fc.integer({ min: 1, max: 200 }));
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 12 }), expectSameAsFresh), {
    seed: 1,
    numRuns: 60,
  });
});

test('so is one that is large enough, and searched often enough, to merge its blocks', async () => {
  await expectSameAsFresh([
    ['add', 17_000],
    ['search', 1_000],
    ['embed', 3],
    ['remove', 3],
    ['remove', 7],
    ['add', 50],
    ['remove', 20],
  ]);
});

const embedder = {
  id: 'by-length',
  embed: async (texts) => texts.map((text) => ({ vector: vectorOf(text.length) })),
};

describe.each(databases)('on $name', ({ create }) => {
  async function twoProcesses(messages) {
    const database = await create();
    const [reader, writer] = [
      await testStore({ database, embedder }),
      await testStore({ database, embedder }),
    ];
    for (const subject of ['a', 'b']) {
      const crates = Array.from({ length: messages }, (_, number) => ({
        role: 'user',
        content: `Crate ${number} is in the shed.`,
      }));
      await writer
        .subject(subject)
        .add([{ role: 'user', name: 'Zofia', content: 'My locker code is quokka.' }], {
          conversation: 'secret',
        });
      await writer.subject(subject).add(crates, { conversation: 'chat' });
      await embedPending(internalsOf(writer).workspace(subject, {}), {});
    }
    const { storage } = internalsOf(reader);
    return {
      reader,
      writer,
      segmentOf: (subject) => storage.search.segment(storage.database, subject, 'episode'),
    };
  }

  test.each(['reader', 'writer'])(
    'an erasure by the %s leaves the caches, and reloads nothing',
    async (eraser) => {
      const stores = await twoProcesses(300);
      const { reader, segmentOf } = stores;
      for (const subject of ['a', 'b'])
        expect((await reader.subject(subject).recall('quokka')).hits[0].text).toMatch('quokka');
      const segment = await segmentOf('a');
      const last = segment.entries.at(-1);

      await stores[eraser].subject('a').erase({ conversation: 'secret' });
      // Another process learns of it at its next search.
      if (eraser === 'writer') await reader.subject('a').recall('crate');
      const matches = [];
      segment.forEachMatch('quokka', (index) => matches.push(index));
      expect([matches, segment.binaryVectorAt(0, 0), segment.entries[0].id, segment.speakers.size]).toEqual([
        [],
        undefined,
        '',
        0,
      ]);
      expect(await segmentOf('a')).toBe(segment);
      expect(segment.entries.at(-1)).toBe(last);
      expect(JSON.stringify(await reader.subject('a').recall('quokka'))).not.toMatch('quokka');
      const again = await statementsOf(() => reader.subject('b').recall('quokka'));
      expect(again.filter(({ sql }) => sql.includes('search_vectors'))).toEqual([]);
    },
  );

  test('a subject that was erased and begun again is read afresh', async () => {
    const { reader, writer, segmentOf } = await twoProcesses(1);
    await reader.subject('a').recall('quokka');
    await writer.subject('a').erase({ everything: true });
    await writer.subject('a').add('The ladder is in the attic.');
    expect((await segmentOf('a')).count).toBe(1);
  });

  test('a large subject is loaded page by page', async () => {
    const database = await create();
    const { storage } = internalsOf(await testStore({ database }));
    const rows = Array.from({ length: 17_000 }, (_, number) => ({
      ...textOf(number).entry,
      origin: 'human',
      text: `crate${number}`,
    }));
    await storage.write('a', (transaction) => storage.search.addEpisodes(transaction, 'a', rows));
    const read = await statementsOf(() => storage.search.segments(storage.database, 'a'));
    expect(read.length).toBeGreaterThan(4);
    const { episodes } = await storage.search.segments(storage.database, 'a');
    expect(episodes.entries.map(({ id }) => id)).toEqual(rows.map(({ id }) => id));
  });
});
