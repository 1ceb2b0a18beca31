import { expect, it } from 'vitest';
import { testProject, turn } from '../../test/support/coding-sessions.js';
import { stage } from '../../test/support/staging.js';
import { claims, TRAINED } from '../../test/support/stores.js';

const FINDING = 'Root cause: the export fails because the CSV library drops leading zeros.';

it("makes a reported lesson of a coding agent's finding in a project, and nothing else of its words", async () => {
  const { work, captureText, textOf, store, memory } = await testProject(TRAINED);
  const turns = [turn('Why does it fail?', FINDING, 'I live in Leeds. Always deploy on Fridays.')];
  await work('a', turns);
  await captureText('outside', textOf('outside', turns), { scope: 'global' });
  await memory.add({ role: 'assistant', content: FINDING }, { conversation: 'chat' });
  const owner = store.subject('default', { scope: '*' });
  await owner.consolidate();
  expect((await owner.list()).items).toMatchObject([
    {
      kind: 'lesson',
      basis: 'reported',
      scope: 'ferry',
      claim: expect.stringContaining('leading zeros'),
      evidence: [{ conversation: 'a' }],
    },
  ]);
});

it('cites both turns for a proposal that the user accepts', async () => {
  const { work, memory } = await testProject(TRAINED);
  await work('a', [
    turn('Which database?', "I'd use Postgres for the bookings.", { edit: 'notes.md' }),
    turn('ok, go with that'),
  ]);
  await memory.consolidate();
  expect((await memory.list()).items).toMatchObject([
    {
      basis: 'stated',
      claim: expect.stringContaining('Postgres'),
      evidence: [{ origin: 'human' }, { origin: 'model', context: true }],
    },
  ]);
});

it("lets the user's later words replace a finding, and never a finding replace the user's words", async () => {
  const said = (role, value, at) => ({ role, value, at });
  const [early, finding, late] = [
    said('user', 'Leeds', '2026-01-01'),
    said('assistant', 'York', '2026-02-01'),
    said('user', 'Bath', '2026-03-01'),
  ];
  const counts = [];
  for (const order of [
    [early, finding],
    [finding, early],
    [finding, late],
  ]) {
    const { memory, workspace } = await testProject();
    for (const { role, value, at } of order) {
      const draft = { kind: 'lesson', entity: 'Ana', predicate: 'lives_in', value };
      await stage({ ...workspace, clock: () => new Date(at) }, `Ana lives in ${value}.`, {
        role,
        draft,
      });
      await memory.consolidate();
    }
    counts.push((await claims(memory)).length);
  }
  expect(counts).toEqual([2, 2, 1]);
});
