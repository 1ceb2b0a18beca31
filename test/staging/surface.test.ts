import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { estimateTokens } from '../../src/memory/text/tokens.js';
import { scratchFolder } from '../support/databases.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { known } from '../support/staging.js';
import { testStore, testSubject } from '../support/stores.js';

async function setUp(options = {}, subjectOptions = {}) {
  const subject = await testSubject({ modelRetries: 0, ...options }, subjectOptions);
  const { memory, workspace } = subject;
  const rebuilt = async (options) => {
    await memory.consolidate(options);
    return memory.surface();
  };
  return { ...subject, rebuilt, stated: (claim, more) => known(memory, workspace, claim, more) };
}

const written = (text, ...sources) => ({ points: [{ text, sources }] });

describe('the surface', () => {
  it('goes from ungenerated to ready to stale, and always shows what is current', async () => {
    const { memory, stated, rebuilt } = await setUp();
    const wiki = await stated('The wiki is private.');
    expect(await memory.surface()).toMatchObject({ state: 'ungenerated', text: '- The wiki is private.' });
    expect(await rebuilt()).toMatchObject({
      state: 'ready',
      points: [{ sources: [{ memoryId: wiki.id, changeId: wiki.changeId }] }],
    });
    await memory.retract(wiki.id);
    expect(await memory.surface()).toMatchObject({ state: 'stale', text: '' });
  });

  it('holds about a thousand tokens, the weightiest first', async () => {
    const { stated, rebuilt } = await setUp();
    await stated('Never force-push to main.', { draft: { kind: 'constraint', importance: 1 } });
    for (let room = 0; room < 70; room++)
      await stated(`Room ${room} has a long table, a screen on the wall and a view of the yard.`);
    const { text } = await rebuilt();
    expect(text).toMatch(/^- Never force-push/);
    expect(estimateTokens(text)).toBeGreaterThan(800);
    expect(estimateTokens(text)).toBeLessThanOrEqual(1_000);
  });

  it('leads with identity, health, rules and work, and leaves out the hedged and the passing', async () => {
    const { stated, rebuilt } = await setUp();
    const drafts = {
      'Ada likes figs.': { kind: 'preference', importance: 0.9 },
      'Ada might buy a boat.': { importance: 0.9 },
      'Ada had ramen on 2 May 2026.': { kind: 'event', importance: 0.4 },
      'Ada has a cold.': { permanence: 'volatile', importance: 0.4 },
      'The ledger uses Postgres.': { tags: ['work'] },
      'Ada has asthma.': { tags: ['health'], importance: 0.8 },
      'Ada lives in Cork.': { entity: 'Ada', predicate: 'lives_in', value: 'Cork' },
    };
    for (const [claim, draft] of Object.entries(drafts)) await stated(claim, { draft });
    expect((await rebuilt()).points.map(({ text }) => text)).toEqual([
      'Ada lives in Cork.',
      'Ada has asthma.',
      'The ledger uses Postgres.',
      'Ada likes figs.',
    ]);
  });

  it('drops a memory that time alone has made dormant', async () => {
    let now = Date.now();
    const { memory, stated, rebuilt } = await setUp({ clock: () => new Date(now) });
    await stated('The lift is out of order.', { draft: { permanence: 'ephemeral', importance: 0.8 } });
    await rebuilt();
    now += 60 * 86_400_000;
    expect(await memory.surface()).toMatchObject({ state: 'stale', text: '' });
  });

  it("shows a scope its own and the global points, and no other's", async () => {
    const { store, stated, rebuilt } = await setUp({}, { scope: 'billing' });
    await stated('The invoices are monthly.');
    await stated('The wiki is private.', { scope: 'global' });
    expect((await rebuilt()).points.map(({ scope }) => scope)).toEqual(['billing', 'global']);
    expect((await store.subject('tester', { scope: 'docs' }).surface()).text).toBe('- The wiki is private.');
  });
});

describe('a surface that a model writes', () => {
  it('costs no call while the claims fit and no language is set', async () => {
    const model = scriptedModel([]);
    const { stated, rebuilt } = await setUp({ model });
    await stated('The wiki is private.');
    expect((await rebuilt()).state).toBe('ready');
    expect(model.calls).toEqual([]);
  });

  it('is written in the set language from current claims alone, and outlasts a confirmation', async () => {
    const model = scriptedModel([written('Das Wiki ist privat.', 'f1')]);
    const { memory, stated, rebuilt } = await setUp({ model, language: 'German' });
    const wiki = await stated('The wiki is private.', { said: 'By the way, the wiki is private.' });
    await memory.retract((await stated('The office has a kettle.')).id);
    await memory.resolve((await stated('The audit is pending.')).id);
    expect((await rebuilt()).text).toBe('- Das Wiki ist privat.');
    expect(model.calls[0]).toMatchObject({
      user: 'f1 (fact): The wiki is private.',
      system: expect.stringContaining('"German"'),
    });
    expect(model.calls[0].options.prompt).toHaveLength(2);
    await memory.confirm(wiki.id);
    expect(await rebuilt()).toMatchObject({ state: 'ready', text: '- Das Wiki ist privat.' });
  });

  it('is stale for a reader who wants another language', async () => {
    const database = join(scratchFolder(), 'memory.db');
    const { stated, rebuilt } = await setUp({
      database,
      model: scriptedModel([written('Das Wiki ist privat.', 'f1')]),
      language: 'German',
    });
    await stated('The wiki is private.');
    await rebuilt();
    const reader = (await testStore({ database, language: 'French' })).subject('tester');
    expect(await reader.surface()).toMatchObject({ state: 'stale', text: '- The wiki is private.' });
  });

  it.each([
    ['cites nothing', written('The wiki is private.')],
    ['cites a memory that was not shown', written('The wiki is private.', 'f1', 'f7')],
    ['adds a number', written('The wiki has 40 pages.', 'f1')],
    ['adds a name', written('The wiki belongs to Oskar.', 'f1')],
    ['is prose', 'The wiki is private.'],
    ['never comes', httpError(500)],
  ])('fails when it %s, and is tried again only when asked', async (_name, reply) => {
    const model = scriptedModel([reply, written('The wiki is not public.', 'f1')]);
    const { memory, stated, rebuilt } = await setUp({ model, language: 'English' });
    await stated('The wiki is private.');
    expect((await memory.consolidate()).notices.join()).toContain('could not be written');
    expect(await rebuilt()).toMatchObject({
      state: 'failed',
      failure: expect.any(String),
      text: '- The wiki is private.',
    });
    expect(await rebuilt({ retry: true })).toMatchObject({
      state: 'ready',
      text: '- The wiki is not public.',
    });
  });

  it.each(['before', 'during'])('keeps no erased word, when the erasure comes %s a rebuild', async (when) => {
    const database = join(scratchFolder(), 'memory.db');
    const erase = () => memory.erase({ memoryId: secret.id });
    const model = scriptedModel(async () => {
      if (when === 'during') await erase();
      return written('The password hint is marzipan.', 'f1');
    });
    const { store, memory, stated, rebuilt } = await setUp({ database, model, language: 'English' });
    const secret = await stated('The hint is marzipan.');
    await rebuilt();
    expect((await memory.surface()).text.includes('marzipan')).toBe(when === 'before');
    if (when === 'before') await erase();
    expect((await memory.surface()).text).toBe('');
    await store.close();
    expect(readFileSync(database).includes('marzipan')).toBe(false);
  });
});
