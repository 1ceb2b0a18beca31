import { expect, it } from 'vitest';
import { applying, closing, refusal, revising, stage } from '../../../test/support/staging.js';
import { claims, TRAINED, testSubject } from '../../../test/support/stores.js';

const ITEMS = ['Always indent with spaces.', 'Always indent with tabs.', 'Never indent with tabs.'];
const FILE = { name: 'AGENTS.md', data: ITEMS.map((item) => `- ${item}\n`).join('') };
const accept = () => 'apply';

it.each([
  ['the policy, behind accept', { accept }],
  ['an outside agent', { decider: 'external' }],
  ['an outside agent, behind accept', { decider: 'external', accept }],
  ['a person', { decider: 'person' }],
])('keeps every item word for word when the decider is %s', async (_, options) => {
  const { memory } = await testSubject({ ...TRAINED, ...options });
  await memory.import(FILE);
  await memory.consolidate();
  expect(await memory.startJob()).toBeNull();
  for (const { id, replaces, contradicts } of (await memory.candidates()).items) {
    expect([...replaces, ...contradicts]).toEqual([]);
    await memory.decide(id, { action: 'apply' });
  }
  expect((await claims(memory)).sort()).toEqual(ITEMS);
});

it('lets nothing that is learned later replace an item', async () => {
  const { memory, workspace } = await testSubject();
  await memory.import(FILE);
  const follows = (await memory.list()).items.map(({ id }) => id);
  await stage(workspace, 'Always indent with two spaces.', { draft: { kind: 'rule' }, follows });
  await memory.consolidate();
  expect(await claims(memory)).toEqual(expect.arrayContaining([...ITEMS, 'Always indent with two spaces.']));
});

it('lets no agent reword, discard or overwrite an item', async () => {
  const { memory, workspace } = await testSubject({ decider: 'external', accept });
  await memory.import(FILE);
  await memory.startJob();
  await memory.import({ ...FILE, data: '- Name tags after rivers.\n- Name hosts after stars.\n' });
  const [tags, hosts] = (await memory.candidates()).items;
  const learned = await stage(workspace, 'Always indent with two spaces.', { draft: { kind: 'rule' } });
  const target = revising((await memory.list()).items[0]);
  for (const input of [
    applying(tags, { claim: 'Name tags well.' }),
    closing(hosts),
    applying(learned, { target }),
  ])
    expect(await memory.callTool('MemoryApplyCandidate', input)).toEqual(refusal('needs_review'));
  expect((await claims(memory)).sort()).toEqual(ITEMS);
});
