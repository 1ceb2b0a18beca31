import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import { toolNames } from '../../src/consolidate/agent/tool-schemas.js';
import { httpError, scriptedModel, toolCalls } from '../support/scripted-model.js';
import { applying, known, stage } from '../support/staging.js';
import { claims, testSubject } from '../support/stores.js';

const jobOf = ({ user }) => JSON.parse(user.slice(user.indexOf('{')));

/** Knows only what the tools tell it: it lists, reads and applies one candidate at a time, then submits. */
function diligent(call) {
  const last = call.toolResults.at(-1);
  if (last?.items?.length === 0) return toolCalls(['SubmitBackendJobResult', { result: jobOf(call) }]);
  if (last?.items) return toolCalls(['MemoryStagingRead', { candidate_id: last.items[0].candidate_id }]);
  if (!last?.evidence) return toolCalls(['MemoryStagingList', { limit: 1 }]);
  const { candidate_id: id, change_proposal: given } = last;
  const proposal = given && {
    intent: given.intent,
    memoryId: given.memory_id,
    expectedChangeId: given.expected_change_id,
    changeReason: given.change_reason,
  };
  return toolCalls(['MemoryApplyCandidate', applying({ id, draft: last, proposal })]);
}

async function setUp(script, options = {}) {
  const model = scriptedModel(script);
  const subject = await testSubject({ model, decider: 'agent', modelRetries: 0, ...options });
  const staged = [
    await stage(subject.workspace, 'The wiki is private.'),
    await stage(subject.workspace, 'The office has a kettle.'),
  ];
  return { ...subject, model, staged };
}

describe('the agent decider', () => {
  it('works through a job with exactly the seven tools', async () => {
    const { memory, model } = await setUp(diligent);
    expect(await memory.consolidate()).toMatchObject({ applied: 2, paused: null });
    expect(await claims(memory)).toHaveLength(2);
    expect((await memory.surface()).state).toBe('ready');
    expect(model.calls[0].options.tools.map(({ name }) => name)).toEqual(toolNames);
    const { length } = model.calls;
    await memory.consolidate();
    expect(model.calls).toHaveLength(length);
  });

  it('is told its mistakes, and may mend them', async () => {
    const mistakes = (call) =>
      toolCalls(
        ['CreateTicket', {}],
        ['MemoryStagingRead', '{"candidate'],
        ['SubmitBackendJobResult', { result: jobOf(call) }],
      );
    const { memory, model } = await setUp((call) => (call.index === 0 ? mistakes(call) : diligent(call)));
    expect((await memory.consolidate()).applied).toBe(2);
    expect(model.calls[1].toolResults.map(({ error }) => error.code)).toEqual([
      'invalid_input',
      'invalid_input',
      'result_rejected',
    ]);
  });

  it.each([
    ['prose', 'All candidates are applied. The job is done.', 'model_output'],
    ['an empty reply', '', 'model_output'],
    ['endless reading', toolCalls(['MemoryStagingList', {}]), 'model_output'],
    ['a lost connection', httpError(503), 'model_unavailable'],
    ['a refused key', httpError(401), 'model_denied'],
  ])('decides nothing by %s, and keeps what it decided before', async (_name, reply, code) => {
    let broken = true;
    const { memory, staged } = await setUp((call) => (broken && call.index >= 3 ? reply : diligent(call)));
    expect(await memory.consolidate()).toMatchObject({ applied: 1, paused: { code } });
    expect((await memory.candidate(staged[1].id)).status).toBe('pending');
    broken = false;
    expect(await memory.consolidate()).toMatchObject({ applied: 1, paused: null });
  });

  it('keeps what it decided before it was cancelled', async () => {
    const cancellation = new AbortController();
    const { memory } = await setUp((call) => {
      if (call.index === 3) cancellation.abort();
      return diligent(call);
    });
    await expect(memory.consolidate({ signal: cancellation.signal })).rejects.toMatchObject({
      code: 'aborted',
    });
    expect(await claims(memory)).toEqual(['The wiki is private.']);
    expect((await memory.consolidate()).applied).toBe(1);
  });

  it('hands a batch to a person once five jobs have failed on it', async () => {
    const { memory } = await setUp(() => 'Done.');
    for (let attempt = 1; attempt < 5; attempt++) expect((await memory.consolidate()).held).toBe(0);
    expect(await memory.consolidate()).toMatchObject({ held: 2, paused: null });
  });

  it('leaves the candidates that arrive meanwhile to the next consolidation', async () => {
    const { memory, workspace } = await setUp(async (call) => {
      if (call.index < 30) await stage(workspace, `Locker ${call.index} is blue.`);
      return diligent(call);
    });
    expect(await memory.consolidate()).toMatchObject({ applied: 2, paused: null });
  });

  it('goes on to the next job when one decided everything but sealed no result', async () => {
    const { memory, workspace } = await setUp((call) =>
      call.toolResults.at(-1)?.items?.length === 0 ? 'All done.' : diligent(call),
    );
    await stage(workspace, 'The lab has a fridge.', { scope: 'work' });
    expect(await memory.consolidate()).toMatchObject({
      applied: 3,
      paused: null,
      notices: [expect.stringContaining('ended no job')],
    });
  });

  it('stays within a small window over many candidates', async () => {
    const { memory, workspace, model } = await setUp(diligent, { modelContextTokens: 6_000 });
    for (let room = 0; room < 25; room++) await stage(workspace, `Room ${room} is free.`);
    expect(await memory.consolidate()).toMatchObject({ applied: 27, paused: null });
    // Signed reasoning is bound to all before it, so a prompt either extends the last one or holds no reply.
    const prompts = model.calls.map(({ options }) => options.prompt);
    const restarts = prompts.filter(
      (prompt, index) => !isDeepStrictEqual(prompt.slice(0, -2), prompts[index - 1]),
    );
    expect(restarts.length).toBeGreaterThan(1);
    expect(restarts.flat().filter(({ role }) => role === 'assistant')).toEqual([]);
  });

  it('rereads a stale proposal in a later run, not in the one that met it', async () => {
    const { memory, workspace } = await setUp(diligent);
    const { id } = await known(memory, workspace, 'The audit is pending.');
    const first = await memory.propose(id, { intent: 'resolve' });
    const second = await memory.propose(id, { intent: 'retract' });
    expect(await memory.consolidate()).toMatchObject({ applied: 3, held: 1 });
    expect((await memory.show(id)).sourceCandidateIds).toEqual([first.id]);

    await memory.consolidate();
    expect((await memory.candidate(second.id)).receipt.action).toBe('invalid');
    expect((await memory.show(id)).state).toBe('retracted');
  });

  it('waits while an outside agent has a job open', async () => {
    const { memory, model } = await setUp(diligent);
    await memory.startJob();
    expect((await memory.consolidate()).notices.join()).toContain('job open');
    expect(model.calls).toEqual([]);
  });

  it('is told the language, and may translate names only when one is set', async () => {
    const { memory, model, staged } = await setUp(() => 'Fertig.', { language: 'German' });
    await memory.consolidate();
    expect(model.calls[0].system).toMatch(/"German".*English/);
    const translated = applying(staged[1], { claim: 'Das Büro hat einen Wasserkocher.' });
    expect((await memory.callTool('MemoryApplyCandidate', translated)).action).toBe('applied');

    const english = await setUp([]);
    const answer = await english.memory.callTool('MemoryApplyCandidate', {
      ...translated,
      candidate_id: english.staged[1].id,
    });
    expect(answer.error.code).toBe('needs_review');
  });
});
