import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { databases } from '../../../test/support/databases.js';
import { statementsOf } from '../../../test/support/statements.js';
import { testStore } from '../../../test/support/stores.js';
import { embedPending } from '../../recall/embed-pending.js';
import { internalsOf } from '../../store/open-store.js';
import { signsOf } from './binary-vectors.js';
import { appendTexts, emptyBlock, idsWithoutVectors, withoutTexts, withSigns } from './block.js';
import { ScoreArrays } from './score-arrays.js';
import { Shelf } from './segment.js';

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

/** All that a search can learn from a shelf, by id. */
async function contentsOf(shelf, terms) {
  const idAt = (index) => shelf.entries[index]?.id;
  const { previous, next, sitting, sittingsInUse } = shelf.order;
  const { cosines, parts } = await shelf.closeness(
    { model: 'm', vector: vectorOf(1) },
    shelf.live,
    new ScoreArrays(),
  );
  const firstOfSitting = new Map();
  const entries = shelf.entries.flatMap((entry, index) => {
    if (!shelf.live[index]) return [];
    if (!firstOfSitting.has(sitting[index])) firstOfSitting.set(sitting[index], entry.id);
    const links = [idAt(previous[index]), idAt(next[index]), firstOfSitting.get(sitting[index])];
    return JSON.stringify([entry, links, cosines[index], parts[index], shelf.indexOf(entry.id) === index]);
  });
  const matches = terms.map((term) => {
    const found = [];
    shelf.forEachMatch(term, (index, count) => found.push(`${idAt(index)} ${count}`));
    return found.sort().join();
  });
  const { count, words, speakers, scopes } = shelf;
  return { entries, matches, count, words, speakers, scopes, sittingsInUse };
}

async function expectSameAsFresh(steps) {
  const [blocks, shelf, terms] = [[], new Shelf('episode'), [...WORDS]];
  const save = (changed) => {
    for (const block of changed) blocks[block.number] = block;
    shelf.absorb(...changed);
  };
  let added = 0;
  for (const [action, size] of steps) {
    const block = blocks[size % blocks.length];
    if (action === 'add') {
      save(
        appendTexts(
          blocks.at(-1) ?? emptyBlock(0),
          Array.from({ length: size }, () => textOf(added++)),
        ),
      );
    } else if (block && action === 'embed') {
      const passages = idsWithoutVectors(block).flatMap((id, slot) =>
        Array.from({ length: 1 + (slot % 3) }, (_, part) => ({
          id,
          signs: signsOf(vectorOf(slot + part / 4)),
        })),
      );
      save([withSigns({ ...block, model: 'm' }, passages)]);
    } else if (block) {
      const ids = block.entries.filter((_, slot) => slot % (1 + (size % 7)) === 0).map(({ id }) => id);
      terms.push(...ids.map((id) => id.replace('text-', 'word')));
      save([withoutTexts(block, new Set(ids))]);
    }
  }
  const fresh = new Shelf('episode');
  fresh.absorb(...blocks);
  const contents = await contentsOf(shelf, terms);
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

test('after any additions, embeddings and removals, a shelf is as one loaded afresh', async () => {
  const step = fc.tuple(fc.constantFrom('add', 'embed', 'remove'), fc.integer({ min: 1, max: 200 }));
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 12 }), expectSameAsFresh), {
    seed: 1,
    numRuns: 60,
  });
});

test('so is one that is large enough to merge its blocks', async () => {
  await expectSameAsFresh([
    ['add', 17_000],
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
      shelfOf: (subject) => storage.search.shelf(storage.database, subject, 'episode'),
    };
  }

  test.each(['reader', 'writer'])(
    'an erasure by the %s leaves the caches, and reloads nothing',
    async (eraser) => {
      const stores = await twoProcesses(300);
      const { reader, shelfOf } = stores;
      for (const subject of ['a', 'b'])
        expect((await reader.subject(subject).recall('quokka')).hits[0].text).toMatch('quokka');
      const shelf = await shelfOf('a');
      const last = shelf.entries.at(-1);

      await stores[eraser].subject('a').erase({ conversation: 'secret' });
      // Another process learns of it at its next search.
      if (eraser === 'writer') await reader.subject('a').recall('crate');
      const matches = [];
      shelf.forEachMatch('quokka', (index) => matches.push(index));
      expect([matches, shelf.signsAt(0, 0), shelf.entries[0].id, shelf.speakers.size]).toEqual([
        [],
        undefined,
        '',
        0,
      ]);
      expect(await shelfOf('a')).toBe(shelf);
      expect(shelf.entries.at(-1)).toBe(last);
      expect(JSON.stringify(await reader.subject('a').recall('quokka'))).not.toMatch('quokka');
      const again = await statementsOf(() => reader.subject('b').recall('quokka'));
      expect(again.filter(({ sql }) => sql.includes('search_vectors'))).toEqual([]);
    },
  );

  test('a subject that was erased and begun again is read afresh', async () => {
    const { reader, writer, shelfOf } = await twoProcesses(1);
    await reader.subject('a').recall('quokka');
    await writer.subject('a').erase({ everything: true });
    await writer.subject('a').add('The ladder is in the attic.');
    expect((await shelfOf('a')).count).toBe(1);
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
    const read = await statementsOf(() => storage.search.shelves(storage.database, 'a'));
    expect(read.length).toBeGreaterThan(4);
    const { episodes } = await storage.search.shelves(storage.database, 'a');
    expect(episodes.entries.map(({ id }) => id)).toEqual(rows.map(({ id }) => id));
  });
});
