import { generateText } from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { withMemory } from '../../src/integrations/ai-sdk/index.js';
import { claimSubject } from '../../src/ledger/work/lease.js';
import { databases } from '../support/databases.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { testSubject } from '../support/stores.js';

const MINUTE = 60_000;
const NOTHING = { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };
const pendingIn = async (memory) => (await memory.status()).pendingEpisodes;

function stoppedClock() {
  let now = Date.parse('2026-03-02');
  return { clock: () => new Date(now), pass: (ms) => (now += ms) };
}

describe.each(databases)('batching on $name', ({ create }) => {
  async function chatting(options = {}) {
    const { clock, pass } = stoppedClock();
    const model = scriptedModel(() => NOTHING);
    const subject = await testSubject({ database: await create(), model, clock, ...options });
    async function turn(messages) {
      await subject.memory.add(messages);
      return subject.memory.consolidate({ batched: true });
    }
    return { ...subject, model, pass, turn };
  }

  it('keeps messages searchable and unread until a quiet spell', async () => {
    const { memory, workspace, model, pass, turn } = await chatting();
    await turn('I live in Porto.');
    pass(MINUTE);
    expect(await turn('I keep bees.')).toMatchObject({ episodes: 0, pending: 2, waitMs: 2 * MINUTE });
    expect((await memory.recall('bees')).hits).toHaveLength(1);
    pass(2 * MINUTE - 1);
    expect(await claimSubject(workspace)).toBeUndefined();
    expect(model.calls).toEqual([]);
    pass(1);
    expect(await memory.consolidate({ batched: true })).toMatchObject({ episodes: 2, pending: 0 });
  });

  it('reads once enough messages wait, and everything when asked plainly', async () => {
    const { memory, turn } = await chatting({ batch: { messages: 3 } });
    const read = [];
    for (const number of [1, 2, 3, 4]) read.push((await turn(`Locker ${number} is blue.`)).episodes);
    expect(read).toEqual([0, 0, 3, 0]);
    expect(await memory.consolidate()).toMatchObject({ episodes: 1, pending: 0 });
  });

  it('reads a full batch of text, and lets the remainder wait', async () => {
    const { turn } = await chatting();
    const long = (word) => ({ role: 'user', content: `The ${word} grows tall here. `.repeat(180) });
    expect(await turn(['oak', 'elm', 'fir'].map(long))).toMatchObject({ episodes: 2, pending: 1 });
  });

  it('reads a trickle that is never quiet after half an hour', async () => {
    const { pass, turn } = await chatting({ batch: { quietMs: 20 * MINUTE } });
    const read = [];
    for (const number of [1, 2, 3]) {
      read.push((await turn(`Locker ${number} is blue.`)).episodes);
      pass(15 * MINUTE);
    }
    expect(read).toEqual([0, 0, 3]);
  });

  it('retries a failed batch while newer messages wait', async () => {
    const model = scriptedModel(({ index }) => (index === 0 ? httpError(500) : NOTHING));
    const { memory, pass, turn } = await chatting({ model, modelRetries: 0 });
    await memory.add('I live in Porto.');
    await memory.consolidate();
    pass(MINUTE);
    expect(await turn('I keep bees.')).toMatchObject({ episodes: 1, pending: 1, failedBatches: [] });
  });

  it('makes nothing wait without a language model', async () => {
    const { turn } = await chatting({ model: undefined });
    expect(await turn('I live in Porto.')).toMatchObject({ episodes: 1, pending: 0 });
  });

  it('is what a server does', async () => {
    const { clock, pass } = stoppedClock();
    const model = scriptedModel(() => NOTHING);
    const { client } = await testServer({ consolidate: true }, { database: await create(), model, clock });
    const memory = client.subject('maya');
    for (const text of ['I live in Porto.', 'I keep bees.', 'I row on Sundays.']) await memory.add(text);
    pass(2 * MINUTE);
    // A turn that is still running sets its next wait from the new time, so the clock has to keep moving.
    await vi.waitFor(async () => {
      pass(1_000);
      expect(await pendingIn(memory)).toBe(0);
    }, 30_000);
    expect(model.calls[0].user).toMatch(/Porto.*bees.*Sundays/s);
  });
});

it('has the middleware come back for its messages after the quiet spell', async () => {
  const { clock, pass } = stoppedClock();
  const { memory } = await testSubject({
    model: scriptedModel(() => NOTHING),
    clock,
    batch: { quietMs: 20 },
  });
  const reports = [];
  async function consolidate(options) {
    reports.push(await memory.consolidate(options));
    pass(20);
    return reports.at(-1);
  }
  const model = withMemory(scriptedModel(['Noted.']), { ...memory, consolidate });
  await generateText({ model, prompt: 'I keep bees.' });
  await vi.waitFor(() => expect(reports.map(({ episodes }) => episodes)).toEqual([0, 2]), 30_000);
});
