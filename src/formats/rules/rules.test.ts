import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fakeRepository } from '../../../test/support/agents.js';
import { databases, scratchFolder } from '../../../test/support/databases.js';
import { testStore } from '../../../test/support/stores.js';
import { splitRules } from './read-rules.js';
import { isReadBy } from './rule-files.js';

const SCOPE = 'example.com/acme/billing';

async function setUp(options = {}) {
  const store = await testStore(options);
  const root = fakeRepository(join(scratchFolder(), 'billing'), 'git@example.com:acme/billing.git');
  const owner = store.subject('maya', { scope: '*' });
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
    return join(root, name);
  };
  const load = async (input, options = {}) => {
    const report = await owner.import(input, options);
    await owner.consolidate();
    return report;
  };
  const memories = async () => (await owner.list({ limit: 1000 })).items;
  const rules = async () => (await memories()).map(({ claim }) => claim).sort();
  return { store, root, owner, write, load, memories, rules };
}

describe.each(databases)('a rule file, on $name', ({ create }) => {
  it('becomes whole rules of its repository, and a changed file replaces them', async () => {
    const { store, write, load, memories, rules } = await setUp({ database: await create() });
    const lines = [
      '\uFEFF# AGENTS.md',
      '<!-- Keep this short. -->',
      '## Style',
      '- Avoid comments that',
      '  merely narrate the code',
      '  - except in `*.sql`',
      '- Use tabs in Go files.',
      '- Use spaces in Python files.',
      '',
      'Never:',
      '* push to main',
      '## Tests',
      'Run them like this:',
      '```sh',
      '# not a heading',
      'pnpm test --filter @acme/api',
      '```',
    ];
    const path = write('AGENTS.md', lines.join('\r\n'));
    const expected = [
      'Style > Never: push to main',
      'Style:\nAvoid comments that\nmerely narrate the code\n- except in `*.sql`',
      'Style: Use spaces in Python files.',
      'Style: Use tabs in Go files.',
      'Tests:\nRun them like this:\n```sh\n# not a heading\npnpm test --filter @acme/api\n```',
    ];
    expect(await load(path)).toMatchObject({ memories: 5, files: [{ format: 'agents' }] });
    expect(await rules()).toEqual(expected);
    for (const memory of await memories())
      expect(memory).toMatchObject({ kind: 'rule', scope: SCOPE, basis: 'imported', disputed: false });
    expect(await load(path)).toMatchObject({ added: 0, warnings: [] });

    write('AGENTS.md', '## Style\n- Use tabs in Go files.\n- Wrap at 100 columns.');
    expect((await load(path, { dryRun: true })).warnings[0].message).toMatch(/would be retracted: 4/);
    expect(await rules()).toEqual(expected);
    await load(path);
    expect(await rules()).toEqual(['Style: Use tabs in Go files.', 'Style: Wrap at 100 columns.']);

    write('AGENTS.md', '');
    await load(path);
    expect(await rules()).toEqual([]);
    await load(write('AGENTS.md', lines.join('\n')));
    expect(await rules()).toEqual(expected);
    expect((await store.doctor({ models: false })).ok).toBe(true);
  });
});

it('keeps rules of one file side by side, however alike they are', async () => {
  const { write, load, memories } = await setUp();
  const items = [
    'Use Node 20.',
    'Use Node 22.',
    'The database is MySQL.',
    'The database is PostgreSQL.',
    'Always run the tests.',
    'Never run the tests.',
    'We no longer use npm.',
    'We use npm.',
  ];
  await load([write('.cursorrules', items.join('\n\n')), write('AGENTS.md', items[0])]);
  const kept = (await memories()).filter(({ disputed }) => !disputed);
  expect(kept.map(({ claim }) => claim).sort()).toEqual(items.sort());
});

it('follows includes within the repository only', async () => {
  const { root, write, load, rules } = await setUp();
  writeFileSync(join(root, '../diary.md'), 'Not for the agent.');
  write('docs/git.md', '# Git\n- Rebase before merging.\n\n@../CLAUDE.md');
  symlinkSync(join(root, '../diary.md'), join(root, 'link.md'));
  const text = '@docs/git.md\n\nAsk @maya about `@docs/no.md`.\n\n@../diary.md @link.md @gone.md';
  const { warnings } = await load(write('CLAUDE.md', text));
  expect(await rules()).toEqual([
    '@../diary.md @link.md @gone.md',
    'Ask @maya about `@docs/no.md`.',
    'Git: Rebase before merging.',
  ]);
  expect(warnings.map(({ message }) => /outside|missing/.exec(message)?.[0])).toEqual([
    'outside',
    'outside',
    'missing',
  ]);
  const sent = await load({ name: join(root, 'CLAUDE.md'), data: '@docs/git.md' });
  expect(sent.warnings[0].message).toMatch(/Only a file on disk/);
});

it('says where a rule applies, and loses nothing of a long one', async () => {
  const { root, write, load, rules } = await setUp();
  write('.cursor/rules/react.mdc', '---\nglobs: *.tsx,*.jsx\nalwaysApply: false\n---\nUse hooks.');
  await load([join(root, '.cursor/rules'), write('packages/api/AGENTS.md', 'Validate with zod.')]);
  expect(await rules()).toEqual(['For *.tsx,*.jsx: Use hooks.', 'In packages/api/: Validate with zod.']);

  const steps = Array.from({ length: 150 }, (_, index) => `${index + 1}. Run step-${index}.`);
  await load(write('GEMINI.md', `# Release\n${steps.join('\n')}`));
  expect((await rules()).join('\n').split('\n')).toEqual(expect.arrayContaining(steps));
  await expect(load(write('AGENTS.md', 'word '.repeat(50_000)))).rejects.toMatchObject({
    code: 'limit_exceeded',
  });
});

it('knows which client has read an item already', async () => {
  const { root, write, load, memories } = await setUp();
  write('style.md', 'Wrap at 100 columns.');
  await load([write('AGENTS.md', 'Use pnpm.\n\n@style.md'), write('CLAUDE.md', 'Plan first.')]);
  const all = await memories();
  const readBy = (client) =>
    all.filter(({ evidence }) => evidence.some(isReadBy(client, root))).map(({ claim }) => claim);
  expect(['claude-code', 'codex', 'opencode', 'gemini-cli'].map(readBy)).toEqual([
    ['Plan first.'],
    ['Use pnpm.'],
    ['Use pnpm.'],
    [],
  ]);
});

it('keeps an instruction that is written as a heading, or nested without end', () => {
  const items = splitRules(['# Project', '## Never push to main', '## Notes']);
  expect(items).toMatchObject([{ headings: ['Project'], text: 'Never push to main' }]);
  expect(splitRules([`${'- '.repeat(5_000)}deep`])[0].text).toContain('deep');
});

it('splits any outline without losing a word, or adding one', () => {
  const marks = ['', '- ', '  - ', '1. ', '> ', '    ', '\n', '\n- ', '\n```\n'];
  const line = fc.tuple(fc.constantFrom(...marks), fc.constantFrom('', '.', ':'));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      const text = lines.map(([mark, end], index) => `${mark}w${index}${end}`).join('\n');
      const split = splitRules(text.split('\n')).flatMap(({ headings, text }) => [...headings, text]);
      expect(new Set(split.join(' ').match(/w\d+/g))).toEqual(new Set(text.match(/w\d+/g)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("exports what a repository learned, and not what its files say or another scope's", async () => {
  const { store, root, write, load } = await setUp();
  const path = write('AGENTS.md', 'Plan first.\n');
  await load(path);
  const project = store.subject('maya', { scope: SCOPE });
  await project.remember('Never edit `dist/<name>` by hand.', { kind: 'rule' });
  await project.remember('The build reads @secrets.md from <root> twice.', { kind: 'lesson' });
  await store.subject('maya').remember('Always answer in French.', { kind: 'rule' });

  const exported = async () => {
    await project.export(join(root, 'learned.md'), { format: 'agents' });
    return readFileSync(join(root, 'learned.md'), 'utf8');
  };
  const text = await exported();
  expect(text).toBe(
    '\n## Rules\n\n- Never edit `dist/<name>` by hand.\n\n## Lessons\n\n- The build reads `@secrets.md` from \\<root> twice.\n',
  );
  await expect(project.export(path, { format: 'agents' })).rejects.toThrow(/Append/);
  await load(write('AGENTS.md', `Plan first.\n${text}`));
  expect(await exported()).toBe('');
});
