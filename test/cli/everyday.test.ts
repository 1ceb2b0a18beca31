import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadSqlite } from '../../src/storage/sqlite/load-sqlite.js';
import { testCli } from '../support/cli.js';

describe('the command', () => {
  it('shows a claim, when it held and its quote, through a change and an erasure', async () => {
    const { run, json } = testCli();
    await run(['add', '--at', '2024-01-05', 'I live in Graz.']);
    await run(['add', '--at', '2025-02-06'], { input: 'I live in Cork.\n' });
    const [{ id, evidence }] = (await json(['list'])).items;
    expect((await run(['episodes', evidence[0].episodeId])).stdout).toMatch(
      /^user · 2025-02-06.*\nI live in Cork/,
    );

    const { stdout } = await run(['history', id]);
    expect(stdout).toMatch(/● The user lives in Cork\.\n.*since 2025-02-06.*\n.*“I live in Cork/);
    expect(stdout).toMatch(/○ The user lives in Graz\.\n.*2024-01-05 to 2025-02-06/);
    expect((await run(['erase', id])).stdout).toMatch(/Current again: The user lives in Graz/);
  });

  it('offers echoes, keeps to --scope, and exits with 6 while erased bytes remain', async () => {
    const { run, json, env } = testCli();
    await run(['--scope', 'work', 'add', 'Hello.']);
    const { episodeId } = await json(['remember', 'Never run migrations on Fridays.']);
    await run(['add', '--role', 'assistant', 'Noted: no migrations on Fridays.']);
    expect((await json(['--scope', 'global', 'erase', '--everything', '--dry-run'])).episodes).toBe(2);
    expect((await run(['erase', episodeId, '--dry-run'])).stdout).toMatch(/--echoes:\n +Noted/);

    const reader = new (loadSqlite())(env.SEDIMENT_DB);
    reader.exec('begin; select count(*) from episodes');
    const { code, stdout } = await run(['--json', 'erase', episodeId, '--echoes']);
    expect([code, JSON.parse(stdout)]).toMatchObject([6, { episodes: 2, scrubPending: true }]);
    reader.close();
    await run(['status']);
    expect(readFileSync(env.SEDIMENT_DB, 'latin1').includes('migrations')).toBe(false);
  });

  it('keeps up and browses what it holds', async () => {
    const { run } = testCli();
    await run([
      '--speaker',
      'Ines',
      'add',
      '--at',
      '2025-03-04',
      'I speak Czech. I speak Welsh. I visited Prague yesterday.',
    ]);
    expect((await run(['upkeep'])).stdout).toContain('1 insight');
    expect((await run(['timeline'])).stdout).toMatch(/2025-03-03 +Ines visited Prague/);
    expect((await run(['merge', 'Nessa', 'Ines'])).stdout).toContain('also Nessa');
    expect((await run(['entity', 'nessa'])).stdout).toMatch(/Mentioned with[\s\S]*Prague/);
  });

  it("keeps users' text from driving the terminal, and obeys NO_COLOR", async () => {
    const { run } = testCli();
    await run(['remember', 'gate \u001b]0;title\u0007 code \u001b[2J']);
    expect((await run(['list'], { env: { FORCE_COLOR: '1', NO_COLOR: '' } })).stdout).toContain(
      '\u001b[1mgate',
    );
    const { stdout } = await run(['list'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } });
    expect(stdout).toContain('gate');
    expect(stdout).not.toContain('\u001b');
  });

  it('takes settings from flags, then variables, then the config file', async () => {
    const { run, json, folder } = testCli();
    mkdirSync(join(folder, 'sediment'));
    writeFileSync(join(folder, 'sediment', 'config.json'), '\uFEFF{"subject": "file"}');
    const add = ['add', '--no-consolidate', 'Hello.'];
    await run(add);
    await run(add, { env: { SEDIMENT_SUBJECT: 'variable' } });
    await run(['--subject', 'flag', ...add], { env: { SEDIMENT_SUBJECT: 'ignored' } });
    expect((await json(['subjects'])).items.map(({ id }) => id)).toEqual(['file', 'flag', 'variable']);
  });

  it('says what a subject holds, and where to look when it is in another subject or scope', async () => {
    const { run } = testCli();
    const ines = ['--subject', 'ines'];
    await run([...ines, '--scope', 'billing', 'remember', 'Invoices go out on the 3rd.']);
    await run([...ines, 'add', '--no-consolidate', 'Hello.']);

    expect(await run([...ines, 'status'])).toMatchObject({
      stdout: expect.stringMatching(/2 messages · 1 current memory\n.*billing, global\nUnread +1 message/),
      stderr: '',
    });
    expect((await run(['--subject', 'in', 'list'])).stderr).toContain(
      'Nothing is stored for the subject "in"',
    );
    expect((await run([...ines, 'surface'])).stderr).toContain('--scope for that of billing');
  });

  it('finds the same store from any folder, when the config file names it', async () => {
    const { run, folder } = testCli({ SEDIMENT_DB: '' });
    mkdirSync(join(folder, 'sediment'));
    for (const [db, path] of [
      ['kept.db', 'sediment/kept.db'],
      ['~/kept.db', 'home/kept.db'],
    ]) {
      writeFileSync(join(folder, 'sediment', 'config.json'), JSON.stringify({ db }));
      await run(['add', '--no-consolidate', 'Hello.'], { env: { HOME: join(folder, 'home') } });
      expect(existsSync(join(folder, path)), db).toBe(true);
    }
  });

  it('makes no store at a mistyped path, unless it is to write there', async () => {
    const { run, folder } = testCli({ SEDIMENT_DB: '' });
    for (const command of [['list'], ['doctor'], ['erase', '--everything']]) {
      expect(await run(['--db', 'memroy.db', ...command])).toMatchObject({
        code: 3,
        stderr: expect.stringMatching(/no store at .*memroy\.db/),
      });
    }
    expect(existsSync(join(folder, 'memroy.db'))).toBe(false);
    expect(await run(['list'])).toEqual({ code: 0, stdout: 'No memories.\n', stderr: '' });
  });

  it("erases a speaker's words only for a flag that follows the command", async () => {
    const { run, json } = testCli({ SEDIMENT_SPEAKER: 'Ines' });
    await run(['add', '--no-consolidate', 'Hello.']);
    await run(['add', '--no-consolidate', 'Good day.', '--speaker', 'Rui']);
    for (const args of [['erase'], ['--speaker', 'Ines', 'erase']]) expect((await run(args)).code).toBe(2);
    expect(await json(['--speaker', 'Ines', 'erase', '--speaker', 'Rui'])).toMatchObject({ episodes: 1 });
    expect((await json(['recall', 'hello day'])).hits).toMatchObject([{ episode: { speaker: 'Ines' } }]);
  });

  it.each([
    [['show', 'm_none'], 3, /no memory "m_none"/],
    [['add', '--at', 'soon', 'Hello.'], 2, /--at.*'soon'.*ISO 8601 time/],
    [['list', '--limit', 'many'], 2, /--limit.*whole number/],
    [['add', 'notes.txt'], 2, /is a file.*sediment import/],
    [['erase'], 2, /Say what to erase/],
    [['lsit'], 2, /Did you mean list/],
    [['search', 'tea'], 2, /Did you mean recall/],
    [['forget', 'tea'], 2, /Did you mean erase or retract/],
    [['decide', 'c_none', 'discarded'], 2, /--reason: is missing/],
    [['list', '--kinds', 'rules'], 2, /^error: --kinds: .*"rule"/],
    [['--db', 'notes.txt', 'list'], 5, /notes\.txt/],
  ])('fails on %j with its own exit code and the cause', async (args, code, cause) => {
    const { run, folder } = testCli();
    writeFileSync(join(folder, 'memory.db'), '');
    writeFileSync(join(folder, 'notes.txt'), 'Not a database, but long enough to look at.\n'.repeat(50));
    expect(await run(args)).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(cause) });
  });

  it.each([
    [['show', 'm_none'], 'not_found'],
    [['list', '--limit', 'many'], 'invalid_input'],
  ])('gives programs the error of %j as JSON', async (args, code) => {
    const { stdout } = await testCli().run([...args, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ error: { code } });
  });
});
