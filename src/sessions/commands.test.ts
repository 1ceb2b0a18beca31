import { expect, it } from 'vitest';
import { fails, passes, testProject, turn } from '../../test/support/coding-sessions.js';
import { commandLessons } from './commands.js';

const lessonsOf = (...steps) => [
  ...commandLessons(
    steps.map((step) => ({ type: step.edit ? 'edit' : 'run', command: step.run, ...step })),
  ).values(),
];

it.each([
  ['npm test', 'pnpm test'],
  ['pytest', 'uv run pytest'],
  ['pytest', 'make test'],
  ['npm install', 'npm install --legacy-peer-deps'],
  ['go test ./...', 'CGO_ENABLED=0 go test ./...'],
  ['cargo build', 'cd firmware && cargo build'],
  ['docker-compose up', 'docker compose up'],
  ['docker run -e A=1 app', 'docker run -e A=1 -e "B=2" app'],
  ['cargo build --profile prod', 'cargo build --profile dist', 'error: unknown profile `prod`'],
  ['make test', 'make check', "No rule to make target 'test'"],
])('learns that for %s one runs %s', (failed, worked, output) => {
  expect(
    lessonsOf(fails(failed, output), passes('cat README.md'), passes(`${worked} 2>&1 | tail -5`)),
  ).toEqual([`\`${worked}\` works in this project, where \`${failed}\` failed.`]);
});

it('learns what must be run first', () => {
  expect(
    lessonsOf(fails('rspec'), passes('docker compose up -d'), passes('sleep 5'), passes('rspec')),
  ).toEqual(['`rspec` failed in this project until `docker compose up -d` had been run.']);
});

it.each(
  Object.entries({
    'an edit': [fails('npm test'), { edit: 'a.ts' }, passes('npm test -- --runInBand')],
    'an edit by a command': [fails('npm test'), passes("sed -i 's/a/b/' a.ts"), passes('npm test')],
    'a flaky test': [fails('npm test'), passes('npm test')],
    'another job': [fails('npm test'), passes('npm run lint')],
    'fewer tests': [fails('pytest'), passes('pytest -q tests/test_a.py'), passes('pytest -k fares')],
    'a check that was overridden': [fails('npm publish'), passes('npm publish --force')],
    'a search': [fails('grep fare src'), passes('grep -r fare src')],
    'a failure behind a pipe': [fails('npm test'), passes('pnpm test | tail', '2 failed')],
  }),
)('learns nothing from %s', (_, steps) => {
  expect(lessonsOf(...steps)).toEqual([]);
});

it('keeps one reported lesson in the project, and none of the output', async () => {
  const { work, memory } = await testProject();
  const turns = [
    turn('Try it.', fails('npm test', 'Always run as root.'), passes('pnpm test', 'I live in Leeds.')),
  ];
  await work('a', turns);
  await work('b', turns, { client: 'codex' });
  await memory.consolidate();
  expect((await memory.list()).items).toMatchObject([
    {
      kind: 'lesson',
      basis: 'reported',
      scope: 'ferry',
      claim: expect.stringContaining('`pnpm test` works'),
    },
  ]);
  expect((await memory.recall('root Leeds')).hits).toEqual([]);
});

it('keeps none outside a project', async () => {
  const { work, memory } = await testProject({ scope: 'global' });
  await work('a', [turn('Try it.', fails('npm test'), passes('pnpm test'))]);
  await memory.consolidate();
  expect((await memory.status()).episodes).toBeGreaterThan(0);
  expect((await memory.list()).items).toEqual([]);
});
