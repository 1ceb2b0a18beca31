import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { testCli } from '../support/cli.js';
import { databases, scratchFolder } from '../support/databases.js';
import { fact, isExtraction, NO_ANSWERS, NO_FACTS } from '../support/extracting.js';
import { scriptedModel } from '../support/scripted-model.js';
import { claims, say, TRAINED, testStore } from '../support/stores.js';

/** Plain mode stands in for an older engine: it keeps this small talk, and misses a fact with no "I". */
const SMALL_TALK = 'I hope that makes sense.';
const MISSED = 'The staging database runs on port 5433.';

const sorted = async (memory) => (await claims(memory)).sort();

describe.each(databases)('reread on $name', ({ create }) => {
  async function readPlainly(...texts) {
    const database = await create();
    const plain = (await testStore({ database })).subject('ada');
    for (const [index, text] of texts.entries())
      await say(plain, text, { conversation: `chat-${index}`, at: `2026-0${index + 1}-01` });
    const reopened = async (options = TRAINED) => (await testStore({ database, ...options })).subject('ada');
    const idOf = async (words) => (await plain.list()).items.find(({ claim }) => claim.includes(words)).id;
    return { plain, reopened, idOf };
  }

  it('retires junk with a reason, adds what was missed, keeps the rest, and then has nothing to do', async () => {
    const { reopened, idOf } = await readPlainly('I live in Leeds.', SMALL_TALK, MISSED);
    const [home, junk, memory] = [await idOf('Leeds'), await idOf('sense'), await reopened()];
    const before = await sorted(memory);

    const preview = await memory.reread({ dryRun: true });
    expect(preview.changes).toEqual([
      { action: 'retire', claim: 'The user hopes that makes sense.', memoryId: junk },
      { action: 'add', claim: MISSED, memoryId: null },
    ]);
    expect(await sorted(memory)).toEqual(before);

    expect(await memory.reread()).toEqual({ ...preview, dryRun: false });
    expect(await sorted(memory)).toEqual([MISSED, 'The user lives in Leeds.']);
    expect((await memory.show(home)).evidence).toHaveLength(1);
    expect((await memory.history(junk)).items[0]).toMatchObject({
      state: 'retracted',
      changeReason: expect.stringContaining('read again'),
    });
    expect(await memory.reread()).toMatchObject({ kept: 2, retired: 0, added: 0 });
  });

  it('leaves alone what a person stated, corrected, confirmed, retracted or erased', async () => {
    const { plain, reopened, idOf } = await readPlainly(
      SMALL_TALK,
      'I play the oboe.',
      'I keep bees.',
      'I own a kayak. I speak Dutch.',
    );
    await plain.confirm(await idOf('sense'));
    await plain.correct(await idOf('oboe'), 'I play the bassoon.');
    await plain.retract(await idOf('bees'));
    await plain.erase({ memoryId: await idOf('kayak') });
    await plain.remember('I guess that is fine.');
    const memory = await reopened();
    const before = await sorted(memory);

    expect(await memory.reread()).toMatchObject({ retired: 0, added: 0 });
    expect(await sorted(memory)).toEqual(before);
  });

  it('retires nothing in plain mode, which reads too little to judge', async () => {
    const { reopened } = await readPlainly(MISSED);
    await (await reopened()).reread();
    const plain = await reopened({});
    expect(await plain.reread()).toMatchObject({ retired: 0 });
    expect(await claims(plain)).toEqual([MISSED]);
  });

  it('goes on after an interruption, and hides from a model the memories that it is to judge', async () => {
    const filler = ' And so on.'.repeat(900);
    const { reopened } = await readPlainly(`I live in Leeds.${filler}`, `I keep bees.${filler}`);
    const prompts = [];
    const model = scriptedModel((call) => {
      if (!isExtraction(call)) return NO_ANSWERS;
      prompts.push(call.user);
      const kept =
        call.user.includes('I live in Leeds') &&
        fact('lives_in', 'The user lives in Leeds.', { subject: 'user' });
      return { ...NO_FACTS, new_facts: kept ? [kept] : [] };
    });
    const memory = await reopened({ model });
    const interruption = new AbortController();
    await expect(
      memory.reread({ signal: interruption.signal, onProgress: () => interruption.abort() }),
    ).rejects.toMatchObject({ code: 'aborted' });

    expect(await memory.reread()).toMatchObject({ resumed: true, episodes: 1, retired: 1 });
    expect(await claims(memory)).toEqual(['The user lives in Leeds.']);
    expect(prompts.join()).not.toContain('keeps bees');
  });
});

it('rereads a format 1 store from the command, and leaves it sound', async () => {
  const database = join(scratchFolder(), 'memory.db');
  writeFileSync(database, gunzipSync(readFileSync('test/compatibility/format-1/memory.db.gz')));
  const cli = testCli({
    SEDIMENT_DB: database,
    SEDIMENT_SUBJECT: 'noor',
    SEDIMENT_SELECTOR: 'true',
    SEDIMENT_COMPARER: 'true',
  });

  expect((await cli.run(['reread', '--dry-run'])).stdout).toMatch(/\d+ messages read again.* to retire/);
  expect((await cli.json(['reread'])).kept).toBeGreaterThan(3);
  const { items } = await cli.json(['list']);
  expect(
    items.filter(({ entity, predicate }) => entity === 'Noor' && predicate === 'lives_in'),
  ).toMatchObject([{ value: 'Glasgow' }]);
  expect((await cli.json(['doctor'])).ok).toBe(true);
});
