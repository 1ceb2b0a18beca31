import { describe, expect, it } from 'vitest';
import { stagingTools } from '../../src/consolidate/agent/tool-schemas.js';
import { databases } from '../support/databases.js';
import { applying, closing, known, refTo, refusal, revising, stage } from '../support/staging.js';
import { claims, testSubject } from '../support/stores.js';

async function setUp(options = {}) {
  const subject = await testSubject({ decider: 'external', ...options });
  const { memory, workspace } = subject;
  /** Every answer must also fit the schema that the doors publish. */
  const call = async (name, input) => {
    const output = await memory.callTool(name, input);
    if (!output.error) stagingTools[name].output.strict().parse(output);
    return output;
  };
  return {
    ...subject,
    call,
    apply: (input) => call('MemoryApplyCandidate', input),
    staged: (claim, more) => stage(workspace, claim, more),
    stated: (claim, more) => known(memory, workspace, claim, more),
    statusOf: async ({ id }) => (await memory.candidate(id)).status,
  };
}

describe.each(databases)('the staging tools on $name', ({ create }) => {
  it('list, read, apply and read back a candidate with its provenance', async () => {
    const { call, apply, staged } = await setUp({ database: await create() });
    const first = await staged('The build server is named Heron.', {
      said: 'We call the build server Heron.',
    });
    await staged('The wiki is private.');

    expect(await call('MemoryStagingList', { limit: 1 })).toEqual({
      items: [
        { candidate_id: first.id, kind: 'fact', claim: first.draft.claim, created_at: first.createdAt },
      ],
      has_more: true,
    });
    const before = await call('MemoryStagingRead', { candidate_id: first.id });
    expect(before.evidence).toMatchObject([{ quote: 'We call the build server Heron.', origin: 'human' }]);

    const applied = await apply(applying(first, { body_md: 'They call it *Heron*.' }));
    expect(applied).toMatchObject({
      action: 'applied',
      surface_dirty: true,
      affected_memory: [{ operation: 'create' }],
    });
    const [{ memory_id, change_id }] = applied.affected_memory;
    expect(await call('SubjektivMemoryRead', { memory_id })).toMatchObject({
      change_id,
      current_change_id: change_id,
      body_md: 'They call it *Heron*.',
      basis: 'stated',
      source_candidate_ids: [first.id],
    });
    expect(await call('MemoryStagingRead', { candidate_id: first.id })).toEqual({
      ...before,
      status: 'resolved',
    });
    expect((await call('MemoryStagingList')).items).toHaveLength(1);
    expect((await call('SubjektivMemoryQuery', { query: 'heron' })).items).toMatchObject([{ id: memory_id }]);
  });

  it('give one receipt to a request however often, and however concurrently, it is sent', async () => {
    const { apply, staged, memory } = await setUp({ database: await create() });
    const request = applying(await staged('The wiki is private.'));
    const answers = [
      ...(await Promise.all([apply(request), apply(request), apply(request)])),
      await apply(request),
    ];
    expect(answers[0].action).toBe('applied');
    for (const answer of answers) expect(answer).toEqual(answers[0]);
    expect(await claims(memory)).toHaveLength(1);
  });
});

describe('a decision', () => {
  it('is made once, and its request id is not reused', async () => {
    const { apply, staged, statusOf } = await setUp();
    const [first, second] = [await staged('The wiki is private.'), await staged('The office has a kettle.')];
    const request = applying(first);
    await apply(request);
    expect(await apply({ ...request, reason: 'On second thoughts.' })).toEqual(
      refusal('candidate_decision_conflict'),
    );
    expect(await apply({ ...applying(second), request_id: request.request_id })).toEqual(
      refusal('candidate_decision_conflict'),
    );
    expect(await apply(closing(first))).toEqual(refusal('candidate_resolved'));
    expect(await statusOf(second)).toBe('pending');
  });

  it.each([
    ['a subject', (input) => ({ ...input, subject_id: 'someone' })],
    ['source candidates', (_input, candidate) => applying(candidate, { source_candidate_ids: ['c_1'] })],
    ['a basis', (_input, candidate) => applying(candidate, { basis: 'observed' })],
    ['an empty reason', (input) => ({ ...input, reason: ' ' })],
    ['an unknown close action', (input) => ({ ...input, decision: { kind: 'close', action: 'applied' } })],
    [
      'a reason that only names the action',
      (input) => ({ ...input, reason: 'Discard.', decision: { kind: 'close', action: 'discarded' } }),
    ],
    ['text for its input', () => '{"request_id":'],
  ])('is refused with %s', async (_name, spoil) => {
    const { apply, staged, statusOf } = await setUp();
    const candidate = await staged('The wiki is private.');
    expect(await apply(spoil(applying(candidate), candidate))).toEqual(refusal('invalid_input'));
    expect(await statusOf(candidate)).toBe('pending');
  });

  it('can use no tool but the seven', async () => {
    const { memory } = await setUp();
    for (const name of ['WriteFile', 'constructor'])
      expect(await memory.callTool(name, {})).toEqual(refusal('invalid_input'));
  });

  it("never makes an assistant's words the user's, whatever kind it writes", async () => {
    const { apply, staged, call } = await setUp();
    const candidate = await staged('Retries hide flaky tests.', {
      role: 'assistant',
      draft: { kind: 'lesson' },
    });
    expect(await apply(applying(candidate, { kind: 'rule' }))).toEqual(refusal('untrusted_source'));
    const [{ memory_id }] = (await apply(applying(candidate))).affected_memory;
    expect((await call('SubjektivMemoryRead', { memory_id })).basis).toBe('reported');
  });

  it("can't revise what a person stated on an assistant's word", async () => {
    const { apply, staged, stated, statusOf } = await setUp();
    const lesson = await stated('Retries hide flaky tests.', { draft: { kind: 'lesson' } });
    const hearsay = await staged('Retries are harmless.', { role: 'assistant', draft: { kind: 'lesson' } });
    expect(await apply(applying(hearsay, { target: revising(lesson) }))).toEqual(refusal('needs_review'));
    expect(await statusOf(hearsay)).toBe('held');
  });

  it.each([
    ['I am not allergic to peanuts.', 'The user is allergic to peanuts.'],
    ['I eat peanuts.', 'The user does not eat peanuts.'],
    ['I play the cello.', 'The user is an administrator.'],
  ])('is held for a person when it turns "%s" into "%s"', async (said, claim) => {
    const { memory, workspace } = await testSubject();
    const candidate = await stage(workspace, said);
    const answer = await memory.callTool('MemoryApplyCandidate', applying(candidate, { claim }));
    expect(answer).toEqual(refusal('needs_review'));
    expect(await memory.candidate(candidate.id)).toMatchObject({ status: 'held' });
  });

  it.each([
    ['turns it round', 'The user eats peanuts every day.'],
    ['adds a name', 'Doctor Okafor said to avoid peanuts.'],
    ['has nothing to do with it', 'The user is an administrator.'],
  ])('is held for a person when its body %s', async (_, body_md) => {
    const { memory, workspace } = await testSubject();
    const candidate = await stage(workspace, "I don't eat peanuts.");
    const answer = await memory.callTool('MemoryApplyCandidate', applying(candidate, { body_md }));
    expect(answer).toEqual(refusal('needs_review'));
  });

  it('may reword, and may give null for what it leaves out', async () => {
    const { memory, workspace } = await testSubject();
    const candidate = await stage(workspace, "I don't eat peanuts.");
    const input = applying(candidate, {
      claim: 'The user avoids peanuts.',
      body_md: null,
      derived_from: null,
    });
    expect(await memory.callTool('MemoryApplyCandidate', input)).toMatchObject({ action: 'applied' });
  });

  it('is held for a person when it adds a name or number, and stays so', async () => {
    const { apply, staged, statusOf, memory } = await setUp();
    const candidate = await staged('The pilot has 20 seats.');
    expect(await apply(applying(candidate, { claim: 'The pilot has 200 seats.' }))).toEqual(
      refusal('needs_review'),
    );
    expect(await apply(applying(candidate))).toEqual(refusal('needs_review'));
    expect(await statusOf(candidate)).toBe('held');
    expect(await claims(memory)).toEqual([]);
  });

  it('derives only from changes that exist, and writes nothing otherwise', async () => {
    const { apply, staged, stated, memory } = await setUp();
    const source = await stated('The wiki is private.');
    const candidate = await staged('The office has a kettle.');
    const invented = { memory_id: source.id, change_id: 'v_invented' };
    expect(await apply(applying(candidate, { derived_from: [invented] }))).toEqual(refusal('not_found'));
    expect(await apply(closing(candidate, 'already_covered', { affected_memory: [invented] }))).toEqual(
      refusal('not_found'),
    );
    expect(await apply(closing(candidate, 'discarded', { affected_memory: [refTo(source)] }))).toEqual(
      refusal('invalid_input'),
    );
    expect(await claims(memory)).toHaveLength(1);
  });

  it('makes no second copy, and a duplicate adds its evidence', async () => {
    const { apply, staged, stated, memory, call } = await setUp();
    const original = await stated('The wiki is private.');
    const repeat = await staged('The wiki is private.');
    const { related_memory } = await call('MemoryStagingRead', { candidate_id: repeat.id });
    expect(related_memory).toMatchObject([{ relation: 'repeats', ...refTo(original) }]);
    expect(await apply(applying(repeat))).toEqual(refusal('candidate_decision_conflict'));
    await apply(closing(repeat, 'duplicate', { affected_memory: [refTo(original)] }));
    expect(await memory.show(original.id)).toMatchObject({ changeId: original.changeId, evidence: [{}, {}] });
  });

  it('puts a created value into its series', async () => {
    const { apply, staged, stated, memory } = await setUp();
    const home = (value) => ({ draft: { entity: 'user', predicate: 'lives_in', value, cardinality: 'one' } });
    const porto = await stated('The user lives in Porto.', home('Porto'));
    await apply(applying(await staged('The user lives in Graz.', { ...home('Graz'), follows: [porto.id] })));
    expect(await claims(memory)).toEqual(['The user lives in Graz.']);
  });

  it('revises only the latest change, and may try again after a reread', async () => {
    const { apply, staged, stated, memory } = await setUp();
    const old = await stated('The wiki is private.');
    await memory.correct(old.id, 'The team wiki is private.');
    const candidate = await staged('The team wiki is private to staff.');
    expect(await apply(applying(candidate, { target: revising(old) }))).toEqual(refusal('change_conflict'));
    const answer = await apply(applying(candidate, { target: revising(await memory.show(old.id)) }));
    expect(answer.affected_memory).toMatchObject([{ memory_id: old.id, operation: 'revise' }]);
  });

  it('changes no state without a proposal', async () => {
    const { apply, staged, stated, memory } = await setUp();
    const question = await stated('Which database to use is open.');
    const candidate = await staged('Which database to use is still open.');
    const attempt = async (state) =>
      apply(applying(candidate, { state, target: revising(await memory.show(question.id)) }));
    expect(await apply(applying(candidate, { state: 'resolved' }))).toEqual(
      refusal('invalid_state_transition'),
    );
    expect(await attempt('retracted')).toEqual(refusal('invalid_state_transition'));
    await memory.resolve(question.id);
    expect(await attempt('active')).toEqual(refusal('invalid_state_transition'));
    await memory.retract(question.id);
    for (const state of ['active', 'retracted'])
      expect(await attempt(state)).toEqual(refusal('invalid_state_transition'));
  });

  it('makes a new memory of a retracted one that is said again', async () => {
    const { apply, staged, stated, memory } = await setUp();
    const { id } = await stated('The wiki is private.');
    await memory.retract(id);
    const [created] = (await apply(applying(await staged('The wiki is private.')))).affected_memory;
    const retracted = await memory.show(id);
    expect(retracted.state).toBe('retracted');
    expect((await memory.show(created.memory_id)).derivedFrom).toEqual([
      { memoryId: id, changeId: retracted.changeId },
    ]);
  });

  it('is screened by accept in the words that it would write', async () => {
    const accept = ({ draft }) => (draft.claim.includes('secret') ? 'hold' : 'apply');
    const { apply, staged, statusOf, memory } = await setUp({ accept });
    const candidate = await staged('The wiki is private.');
    await memory.startJob();
    expect(await apply(applying(candidate, { claim: 'The wiki is secret.' }))).toEqual(
      refusal('needs_review'),
    );
    expect(await statusOf(candidate)).toBe('held');
  });

  it('outside a job leaves the surface to the next consolidation', async () => {
    const { apply, staged, stated, memory } = await setUp();
    await stated('The wiki is private.');
    await memory.consolidate();
    expect((await apply(closing(await staged('Hello there.')))).surface_dirty).toBe(false);
    expect((await memory.surface()).state).toBe('ready');
    await apply(applying(await staged('The office has a kettle.')));
    expect((await memory.surface()).state).toBe('stale');
    await memory.consolidate();
    expect(await memory.surface()).toMatchObject({ state: 'ready', text: expect.stringContaining('kettle') });
  });
});

describe('a proposal', () => {
  it('leads to the state of its intent, and keeps its reason', async () => {
    const { apply, stated, memory, call } = await setUp();
    const { id } = await stated('The wiki is private.');
    const steps = [
      [{ intent: 'resolve' }, 'resolved'],
      [{ intent: 'revise', text: 'The old wiki is private.' }, 'resolved'],
      [{ intent: 'reopen' }, 'active'],
      [{ intent: 'retract' }, 'retracted'],
    ];
    for (const [proposal, state] of steps) {
      const reason = `Because of \`${proposal.intent}\`.`;
      const candidate = await memory.propose(id, { ...proposal, reason });
      expect((await call('MemoryStagingList')).items[0].change_proposal).toMatchObject({
        intent: proposal.intent,
        memory_id: id,
      });
      const wrongState = state === 'active' ? 'resolved' : 'active';
      expect(await apply(applying(candidate, { state: wrongState }))).toEqual(
        refusal('invalid_state_transition'),
      );
      expect((await apply(applying(candidate, { state }))).affected_memory[0].operation).toBe(
        proposal.intent,
      );
      expect(await memory.show(id)).toMatchObject({ state, changeReason: reason });
    }
    await expect(memory.propose(id, { intent: 'reopen' })).rejects.toMatchObject({
      code: 'invalid_state_transition',
    });
  });

  it('fixes the target and the exact reason', async () => {
    const { apply, stated, memory } = await setUp();
    const [wiki, kettle] = [await stated('The wiki is private.'), await stated('The office has a kettle.')];
    const candidate = await memory.propose(wiki.id, { intent: 'retract', reason: 'It went public.' });
    for (const change of [
      { target: revising(kettle) },
      { target: { kind: 'create' } },
      { change_reason: 'It went public' },
    ])
      expect(await apply(applying(candidate, change))).toEqual(refusal('candidate_decision_conflict'));
    expect(await claims(memory)).toHaveLength(2);
  });

  it('is never rebased, and a reread stages it afresh once', async () => {
    const { apply, stated, memory, statusOf, call } = await setUp();
    const { id } = await stated('The wiki is private.');
    const candidate = await memory.propose(id, { intent: 'retract' });
    await memory.correct(id, 'The team wiki is private.');
    const head = await memory.show(id);

    expect(await apply(applying(candidate))).toEqual(refusal('change_conflict'));
    expect(await apply(applying(candidate, { target: revising(head) }))).toEqual(
      refusal('candidate_decision_conflict'),
    );
    expect(await statusOf(candidate)).toBe('stale');

    const request = closing(candidate, 'invalid');
    await Promise.all([apply(request), apply(request)]);
    const { items } = await call('MemoryStagingList');
    expect(items).toMatchObject([
      { claim: head.claim, change_proposal: { expected_change_id: head.changeId } },
    ]);
    expect((await memory.show(id)).state).toBe('active');
  });

  it("from an agent can't be approved against a person by an agent", async () => {
    const { apply, stated, store } = await setUp();
    const { id } = await stated('The wiki is private.');
    const candidate = await store.subject('tester', { writer: 'agent' }).propose(id, { intent: 'retract' });
    expect(await apply(applying(candidate))).toEqual(refusal('needs_review'));
  });
});

describe('reading memory', () => {
  it('gives exact changes, newest first, and never falls back to the head', async () => {
    const { call, stated, memory } = await setUp();
    const first = await stated('The wiki is private.');
    const other = await stated('The office has a kettle.');
    await memory.correct(first.id, 'The team wiki is private.');
    const head = await memory.show(first.id);

    expect(await call('SubjektivMemoryRead', refTo(first))).toMatchObject({
      claim: first.claim,
      current_change_id: head.changeId,
    });
    for (const change_id of ['v_missing', other.changeId])
      expect(await call('SubjektivMemoryRead', { memory_id: first.id, change_id })).toEqual(
        refusal('not_found'),
      );

    const paging = { memory_id: first.id, limit: 1 };
    const page = await call('SubjektivMemoryListChanges', paging);
    expect(page).toMatchObject({ items: [{ change_id: head.changeId }], has_more: true });
    const next = () => call('SubjektivMemoryListChanges', { ...paging, cursor: page.next_cursor });
    expect(await next()).toMatchObject({ items: [{ change_id: first.changeId }], has_more: false });
    await memory.retract(first.id);
    expect(await next()).toEqual(refusal('stale_cursor'));
  });

  it.each([[undefined], ['printer']])('pages through query %s until memory changes', async (query) => {
    const { call, stated } = await setUp();
    for (const floor of [1, 2, 3]) await stated(`Room ${floor} has a printer.`);
    const first = await call('SubjektivMemoryQuery', { query, limit: 2 });
    const next = (more) =>
      call('SubjektivMemoryQuery', { query, limit: 2, cursor: first.next_cursor, ...more });
    const second = await next();
    expect(new Set([...first.items, ...second.items].map(({ id }) => id)).size).toBe(3);
    expect(second.has_more).toBe(false);
    expect(await next({ query: 'kettle' })).toEqual(refusal('invalid_input'));
    expect(await next({ cursor: 'nonsense' })).toEqual(refusal('invalid_input'));
    await stated('The office has a kettle.');
    expect(await next()).toEqual(refusal('stale_cursor'));
  });

  it('shows current memories unless other states are asked for', async () => {
    const { call, stated, memory } = await setUp();
    const gone = await stated('The wiki is private.');
    const rule = await stated('Lock the wiki at night.', { draft: { kind: 'rule' } });
    await memory.retract(gone.id);
    const found = async (input) => (await call('SubjektivMemoryQuery', input)).items.map(({ id }) => id);
    for (const query of [undefined, 'wiki']) {
      expect(await found({ query })).toEqual([rule.id]);
      expect(await found({ query, states: ['retracted'] })).toEqual([gone.id]);
      expect(await found({ query, kinds: ['fact'] })).toEqual([]);
    }
  });
});

it.each([
  ['subject', 'stranger', {}],
  ['scope', 'tester', { scope: 'other' }],
])("reaches nothing of another %s's by its ids", async (_name, subject, options) => {
  const { store, memory, workspace } = await testSubject({ decider: 'external' }, { scope: 'billing' });
  const secret = await known(memory, workspace, 'The wiki is private.');
  const candidate = await stage(workspace, 'The office has a kettle.');
  const job = await memory.startJob();
  const { callTool, ...other } = store.subject(subject, options);

  for (const [name, input] of [
    ['MemoryStagingRead', { candidate_id: candidate.id }],
    ['SubjektivMemoryRead', { memory_id: secret.id }],
    ['SubjektivMemoryListChanges', { memory_id: secret.id }],
    ['MemoryApplyCandidate', applying(candidate)],
  ])
    expect(await callTool(name, input)).toEqual(refusal('not_found'));
  expect((await callTool('MemoryStagingList')).items).toEqual([]);
  expect((await callTool('SubjektivMemoryQuery', { query: 'wiki' })).items).toEqual([]);
  await memory.callTool('MemoryApplyCandidate', applying(candidate));
  expect(await callTool('SubmitBackendJobResult', { result: job.input })).toEqual(refusal('result_rejected'));
  for (const attempt of [
    () => other.job(job.id),
    () => other.cancelJob(job.id),
    () => other.candidate(candidate.id),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: 'not_found' });
});
