import { describe, expect, it } from 'vitest';
import { addLinks } from '../../src/ledger/links.js';
import { refreshIndex } from '../../src/ledger/memory-index.js';
import { testCli } from '../support/cli.js';
import { known, stage } from '../support/staging.js';
import { claims, say, testSubject } from '../support/stores.js';

/** Two memories that can't both hold, and that nothing orders. */
async function dispute({ memory, workspace }) {
  const first = await known(memory, workspace, 'The audit is on site.');
  const second = await known(memory, workspace, 'The review happens by video.');
  await addLinks(workspace, first.id, 'contradicts', [second.id]);
  await refreshIndex(workspace, [first.id, second.id]);
  return [first, second];
}

describe('review', () => {
  it('holds every candidate for a person, and shows what each would replace', async () => {
    const { memory } = await testSubject({ decider: 'person' });
    await say(memory, 'I live in Porto.');
    await memory.decide((await memory.candidates()).items[0].id, { action: 'apply' });
    await say(memory, 'I live in Graz now.');
    const [item] = (await memory.candidates()).items;
    expect(item).toMatchObject({ status: 'held', replaces: [{ claim: expect.stringContaining('Porto') }] });

    await memory.decide(item.id, { action: 'apply', claim: 'The user lives in Graz, Austria.' });
    expect(await claims(memory)).toEqual(['The user lives in Graz, Austria.']);
    expect(await memory.candidate(item.id)).toMatchObject({
      draft: item.draft,
      receipt: { action: 'applied' },
    });
    await expect(memory.decide(item.id, { action: 'apply' })).rejects.toMatchObject({
      code: 'candidate_resolved',
    });
  });

  it('lets accept apply, hold and discard', async () => {
    const accept = async ({ draft }) =>
      ({ wiki: 'hold', joke: 'discard' })[draft.claim.split(' ')[1]] ?? 'apply';
    const { memory, workspace } = await testSubject({ accept });
    for (const claim of ['The wiki is private.', 'The joke was good.', 'The office has a kettle.'])
      await stage(workspace, claim);
    expect(await memory.consolidate()).toMatchObject({ applied: 1, held: 1, rejected: 1 });
    expect((await memory.candidates()).items).toMatchObject([{ draft: { claim: 'The wiki is private.' } }]);
  });

  it('pages, and filters by status', async () => {
    const { memory, workspace } = await testSubject();
    const staged = [
      await stage(workspace, 'Room 1 is free.'),
      await stage(workspace, 'Room 2 is free.', { hold: 'Unsure.' }),
    ];
    const { items, nextCursor } = await memory.candidates({ limit: 1 });
    expect(items).toMatchObject([{ id: staged[0].id }]);
    expect(await memory.candidates({ limit: 1, cursor: nextCursor })).toMatchObject({
      items: [{ id: staged[1].id }],
      nextCursor: null,
    });
    expect((await memory.candidates({ statuses: ['held'] })).items).toMatchObject([
      { holdReason: 'Unsure.' },
    ]);
  });

  it('makes a confirmation of a repeat', async () => {
    const { memory, workspace } = await testSubject();
    const wiki = await known(memory, workspace, 'The wiki is private.');
    expect(await known(memory, workspace, 'The wiki is private.')).toMatchObject({
      id: wiki.id,
      evidence: [{}, {}],
    });
  });

  it("lets a person, and no agent, approve an agent's retraction", async () => {
    const { store, memory, workspace } = await testSubject();
    const { id } = await known(memory, workspace, 'The wiki is private.');
    const agent = store.subject('tester', { writer: 'agent' });
    const { candidateId, action } = await agent.retract(id);
    expect(action).toBe('held');
    await expect(agent.decide(candidateId, { action: 'apply' })).rejects.toMatchObject({ code: 'forbidden' });
    await memory.decide(candidateId, { action: 'apply' });
    expect(await claims(memory)).toEqual([]);
  });

  it('rereads a stale proposal into one that waits for the person', async () => {
    const { memory, workspace } = await testSubject();
    const { id } = await known(memory, workspace, 'The wiki is private.');
    const [retraction, resolution] = [
      await memory.propose(id, { intent: 'retract' }),
      await memory.propose(id, { intent: 'resolve' }),
    ];
    await expect(memory.decide(retraction.id, { action: 'reread' })).rejects.toMatchObject({
      code: 'invalid_state_transition',
    });
    await memory.correct(id, 'The team wiki is private.');
    await expect(memory.decide(retraction.id, { action: 'apply' })).rejects.toMatchObject({
      code: 'change_conflict',
    });

    const { action, freshCandidateId } = await memory.decide(retraction.id, { action: 'reread' });
    expect(action).toBe('invalid');
    await memory.consolidate();
    expect((await memory.show(id)).state).toBe('active');
    await memory.decide(freshCandidateId, { action: 'apply' });
    expect((await memory.show(id)).state).toBe('retracted');
    expect(await memory.decide(resolution.id, { action: 'reread' })).not.toHaveProperty('freshCandidateId');
  });

  it('settles a dispute by retracting the other side', async () => {
    const subject = await testSubject();
    const [kept] = await dispute(subject);
    await subject.memory.settle(kept.id);
    expect((await subject.memory.list()).items).toMatchObject([{ id: kept.id, disputed: false }]);
    await expect(subject.memory.settle(kept.id)).rejects.toMatchObject({ code: 'invalid_state_transition' });
  });
});

describe('the review commands', () => {
  async function setUp() {
    const cli = testCli({ SEDIMENT_SUBJECT: 'tester' });
    return { ...cli, ...(await testSubject({ database: cli.env.SEDIMENT_DB })) };
  }

  it('ask about each candidate and dispute', async () => {
    const subject = await setUp();
    const [, kept] = await dispute(subject);
    for (const claim of [
      'The wiki is private.',
      'The office has a ketle.',
      'The joke was \u001b[2Jgood.',
      'Room 1 is free.',
    ])
      await stage(subject.workspace, claim, { hold: 'Unsure.' });
    const input = ['what?', 'a', 'e', 'The office has a kettle.', 'd', 'Trivial.', 'skip', '1', ''].join(
      '\n',
    );
    const { code, stdout } = await subject.run(['review', '--interactive'], { input });
    expect(code).toBe(0);
    expect(stdout).not.toContain('\u001b');
    expect((await claims(subject.memory)).sort()).toEqual([
      'The office has a kettle.',
      kept.claim,
      'The wiki is private.',
    ]);
    expect((await subject.memory.candidates()).items).toMatchObject([
      { draft: { claim: 'Room 1 is free.' } },
    ]);
  });

  it('propose, list, decide and print the surface from a script', async () => {
    const { run, json, memory, workspace } = await setUp();
    const { id } = await known(memory, workspace, 'The wiki is private.');
    const candidate = await json(['propose', id, 'revise', 'The wiki is public.']);
    expect((await run(['review'])).stdout).toMatch(
      /Revise: The wiki is public.*Now says: The wiki is private/s,
    );
    expect(await run(['decide', candidate.id, 'discarded'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('reason'),
    });
    expect((await json(['decide', candidate.id, 'apply'])).action).toBe('applied');
    expect((await run(['decide', candidate.id, 'apply'])).code).toBe(4);
    expect((await run(['surface'])).stdout).toBe('- The wiki is public.\n');
  });
});
