import { describe, expect, it } from 'vitest';
import { buildSurface } from '../../src/consolidate/surface.js';
import { databases } from '../support/databases.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { applying, closing, known, refusal, stage } from '../support/staging.js';
import { claims, testSubject } from '../support/stores.js';

async function setUp(options = {}) {
  const subject = await testSubject({ decider: 'external', ...options });
  const { memory, workspace } = subject;
  return {
    ...subject,
    staged: (claim, more) => stage(workspace, claim, more),
    apply: (input) => memory.callTool('MemoryApplyCandidate', input),
    submit: (result) => memory.callTool('SubmitBackendJobResult', { result }),
  };
}

/** A job whose one candidate is applied, with a model that must write the surface. */
async function readyToSubmit(script) {
  const model = scriptedModel(script);
  const subject = await setUp({ model, language: 'English', modelRetries: 0 });
  const candidate = await subject.staged('The wiki is private.');
  const job = await subject.memory.startJob();
  await subject.apply(applying(candidate));
  return { ...subject, model, job };
}

const SURFACE = { points: [{ text: 'The wiki is private.', sources: ['f1'] }] };

describe.each(databases)('a job on $name', ({ create }) => {
  it('accepts only its own subject and whole, ordered, decided batch', async () => {
    const { memory, staged, apply, submit } = await setUp({ database: await create() });
    expect(await memory.startJob()).toBeNull();
    const [first, second] = [await staged('The wiki is private.'), await staged('Hello there.')];
    const [job, twin] = await Promise.all([memory.startJob(), memory.startJob()]);
    expect(twin).toEqual(job);
    expect(job.input).toEqual({ subject_id: 'tester', candidate_ids: [first.id, second.id] });

    const late = await staged('The office has a kettle.');
    expect((await memory.callTool('MemoryStagingList')).items).toHaveLength(2);
    expect(await apply(applying(late))).toEqual(refusal('job_conflict'));
    await apply(applying(first));
    expect(await submit(job.input)).toEqual(refusal('result_rejected'));
    await apply(closing(second));

    for (const wrong of [
      { subject_id: 'someone' },
      { candidate_ids: [first.id] },
      { candidate_ids: [second.id, first.id] },
      { candidate_ids: [first.id, second.id, late.id] },
    ])
      expect(await submit({ ...job.input, ...wrong })).toEqual(refusal('result_rejected'));
    expect(await submit({ ...job.input, surface: { state: 'ready' } })).toEqual(refusal('invalid_input'));
    expect((await memory.job(job.id)).status).toBe('open');

    const result = await submit(job.input);
    expect(result).toMatchObject({ ...job.input, status: 'accepted', surface: { state: 'ready' } });
    expect(await memory.job(job.id)).toMatchObject({ status: 'accepted', result });
    expect((await memory.startJob()).input.candidate_ids).toEqual([late.id]);
  });
});

describe('a job', () => {
  it('takes at most 100 candidates, of one scope', async () => {
    const { store, staged } = await setUp();
    await staged('The invoices are monthly.', { scope: 'billing' });
    for (let room = 0; room < 101; room++) await staged(`Room ${room} is free.`);
    const owner = store.subject('tester', { scope: '*' });
    const first = await owner.startJob();
    expect(first).toMatchObject({ scope: 'billing', input: { candidate_ids: [expect.any(String)] } });
    await expect(store.subject('tester').startJob()).rejects.toMatchObject({ code: 'job_conflict' });
    await owner.cancelJob(first.id);
    expect((await store.subject('tester').startJob()).input.candidate_ids).toHaveLength(100);
    await expect(owner.startJob({ limit: 101 })).rejects.toMatchObject({ code: 'invalid_input' });
  });

  it('replays a sealed result, and rebuilds nothing for it', async () => {
    const { memory, workspace, model, job, submit } = await readyToSubmit([SURFACE]);
    const result = await submit(job.input);
    await known(memory, workspace, 'The office has a kettle.');
    expect(await submit(job.input)).toEqual(result);
    expect(model.calls).toHaveLength(1);
    expect((await memory.cancelJob(job.id)).status).toBe('accepted');
  });

  it('keeps its decisions when it is cancelled, and takes no result afterwards', async () => {
    const { memory, job, submit } = await readyToSubmit([]);
    await memory.cancelJob(job.id);
    expect(await submit(job.input)).toEqual(refusal('result_rejected'));
    expect(await claims(memory)).toEqual(['The wiki is private.']);
  });

  it('keeps its batch from the policy until it is abandoned', async () => {
    let now = Date.now();
    const { memory, staged } = await setUp({ decider: 'policy', clock: () => new Date(now) });
    await staged('The wiki is private.');
    const job = await memory.startJob();
    await staged('The office has a kettle.');
    await memory.consolidate();
    expect(await claims(memory)).toEqual(['The office has a kettle.']);
    now += 2 * 60 * 60_000;
    expect((await memory.job(job.id)).status).toBe('cancelled');
    await memory.consolidate();
    expect(await claims(memory)).toHaveLength(2);
  });

  it.each([true, false])(
    'ends incomplete on a stale proposal (tried: %s), and blocks nothing',
    async (tried) => {
      const { memory, workspace, staged, apply, submit } = await setUp();
      const { id } = await known(memory, workspace, 'The wiki is private.');
      const proposal = await memory.propose(id, { intent: 'retract' });
      const job = await memory.startJob();
      await memory.correct(id, 'The team wiki is private.');
      if (tried) {
        expect(await apply(applying(proposal))).toEqual(refusal('change_conflict'));
        expect(await apply(closing(proposal, 'invalid'))).toEqual(refusal('change_conflict'));
      }
      expect(await submit(job.input)).toMatchObject({
        status: 'incomplete',
        unresolved_candidate_ids: [proposal.id],
        surface: { state: 'ready' },
      });
      const next = await staged('The office has a kettle.');
      expect((await memory.startJob()).input.candidate_ids).toEqual([next.id]);
      expect((await memory.candidate(proposal.id)).status).toBe('stale');
    },
  );

  it('is not kept open by a candidate that was erased', async () => {
    const { memory, staged, submit } = await setUp();
    const candidate = await staged('The wiki is private.');
    const job = await memory.startJob();
    await memory.erase({ episodeId: candidate.evidence[0].episodeId });
    expect((await submit(job.input)).status).toBe('accepted');
    await memory.erase({ everything: true });
    await expect(memory.job(job.id)).rejects.toMatchObject({ code: 'not_found' });
  });

  it('is given nothing that accept holds or discards', async () => {
    const accept = ({ draft }) => ({ wiki: 'hold', joke: 'discard' })[draft.claim.split(' ')[1]] ?? 'apply';
    const { memory, staged } = await setUp({ accept });
    await staged('The wiki is private.');
    await staged('The joke was good.');
    const kept = await staged('The office has a kettle.');
    expect((await memory.startJob({ limit: 2 })).input.candidate_ids).toEqual([kept.id]);
  });
});

describe("a job's surface", () => {
  it('may fail without undoing a decision', async () => {
    const { memory, job, submit } = await readyToSubmit([httpError(500)]);
    expect(await submit(job.input)).toMatchObject({ status: 'accepted', surface: { state: 'failed' } });
    expect(await memory.surface()).toMatchObject({ state: 'failed', text: '- The wiki is private.' });
  });

  it('is not acknowledged as failed when a ready one was kept', async () => {
    const overtaken = async () => {
      await buildSurface(workspace, 'global');
      return httpError(500);
    };
    const { memory, workspace, job, submit } = await readyToSubmit([overtaken, SURFACE]);
    expect(await submit(job.input)).toEqual(refusal('result_rejected'));
    expect(await memory.job(job.id)).toMatchObject({ status: 'open', result: null });
    expect((await memory.surface()).state).toBe('ready');
    expect((await submit(job.input)).surface.state).toBe('ready');
  });

  it.each([[SURFACE], [httpError(500)]])('is built again if memory changed meanwhile', async (reply) => {
    const overtaken = async () => {
      await known(memory, workspace, 'The office has a kettle.');
      return reply;
    };
    const both = { points: [{ text: 'There is a kettle and a wiki.', sources: ['f1', 'f2'] }] };
    const { memory, workspace, job, submit } = await readyToSubmit([overtaken, both]);
    expect(await submit(job.input)).toEqual(refusal('result_rejected'));
    expect((await submit(job.input)).surface.state).toBe('ready');
    expect((await memory.surface()).text).toContain('kettle');
  });
});
