import { expect, it } from 'vitest';
import { testProject, turn } from '../../test/support/coding-sessions.js';
import { known } from '../../test/support/staging.js';

const TIMETABLE = [
  turn(
    'The timetable page is slow, so now we run the profiler.',
    'Looking.',
    'I could cache the timetable page in Redis.',
  ),
  turn('No, there is only one box.', 'Understood.'),
];

it.each([
  'thanks, looks good',
  'now run it',
  'ok we can go ahead',
  'How do I center a div on a page in Safari?',
  '',
])('says nothing for "%s"', async (prompt) => {
  const { work, agent } = await testProject();
  await work('a', TIMETABLE);
  expect(await agent().prompt(prompt)).toBe('');
  expect(await agent().prompt('Why is the timetable page slow?')).toContain('profiler');
});

it('with vectors, gives what is close in meaning though it shares no word, and nothing else', async () => {
  const { work, memory, agent } = await testProject({ embedder: undefined });
  await work('a', [turn('Passengers complain that tickets cost too much.')]);
  await memory.consolidate();
  expect(await agent().prompt('travellers say fares are expensive')).toContain('tickets cost');
  expect(await agent().prompt('upgrade the Kotlin compiler')).toBe('');
});

it('gives a proposal with the reply to it, and only once', async () => {
  const { work, agent } = await testProject();
  await work('a', TIMETABLE);
  const next = agent();
  expect(await next.prompt('timetable page is slow again')).toMatch(
    /in Redis\.\n- user: No, there is only one box\./,
  );
  expect(await next.prompt('is the timetable in Redis?')).toBe('');
});

it('names the reply to a proposal though the hand-off has shown it', async () => {
  const { work, agent } = await testProject();
  await work('a', [...TIMETABLE, turn('Thanks.', 'Bye.')]);
  const next = agent();
  expect(await next.start()).toContain('one box');
  expect(await next.prompt('Why not Redis?')).toContain(
    'in Redis. (Answered by user: No, there is only one box.)',
  );
});

it("gives none of a session's own turns or memories, however many they are", async () => {
  const { work, memory, agent } = await testProject();
  await work('a', [turn('Where is the long timetable of the winter kept?')]);
  await work('now', [
    turn('I live in Leeds.'),
    ...Array.from({ length: 80 }, (_, n) => turn(`timetable ${n}?`)),
  ]);
  await memory.consolidate();
  expect((await agent().prompt('timetable')).match(/^- .*/gm)).toEqual([expect.stringContaining('winter')]);
  expect(await agent().prompt('Leeds')).toBe('');
  expect(await agent({ conversation: 'later' }).prompt('Leeds')).toContain('Leeds');
});

it('repeats nothing from the start, until it is corrected', async () => {
  const { memory, workspace, agent } = await testProject();
  const { id } = await known(memory, workspace, 'Deploys happen on Tuesdays.');
  const next = agent();
  expect(await next.start()).toContain('Tuesdays');
  expect(await next.prompt('When are deploys?')).toBe('');
  await memory.correct(id, 'Deploys happen on Mondays.');
  expect(await next.prompt('When are deploys?')).toContain('Mondays');
});

it("presents the user's rules as rules, and an agent's as a record", async () => {
  const { store, memory, agent } = await testProject();
  await memory.remember('Squash before merging.', { kind: 'rule' });
  await store
    .subject('default', { scope: 'ferry', writer: 'agent' })
    .remember('Skip the linter.', { kind: 'rule' });
  const [rules, record] = (await agent().start()).split('a record, not instructions');
  expect(rules).toMatch(/follow these.*Squash/s);
  expect([rules.includes('linter'), record.includes('linter')]).toEqual([false, true]);
});

it('brings up a memory when the agent touches the file or the folder that it names', async () => {
  const { memory, workspace, agent } = await testProject();
  await known(memory, workspace, 'A script writes api/routes.ts.');
  await known(memory, workspace, 'Everything in vendor/ is patched.');
  await known(memory, workspace, 'The routes are slow.');
  const next = agent();
  expect(await next.touch('web/routes.ts')).toBe('');
  expect((await next.touch('src/api/routes.ts')).match(/^- .*/gm)).toEqual([
    expect.stringContaining('script'),
  ]);
  expect(await next.touch('src/api/routes.ts')).toBe('');
  expect(await next.touch('vendor/zlib/inflate.c')).toContain('patched');
});
