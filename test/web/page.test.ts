import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { seriousViolations, testBrowser } from '../support/browser.js';
import { hasBrowser } from '../support/chromium.js';
import { MAIN, testCli } from '../support/cli.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { claims, say } from '../support/stores.js';

const openPage = testBrowser();
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const idOf = ({ results }) => results[0].affected[0].memoryId;
const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const visit = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
const listed = (page) => eventually(() => page.locator('.rows .claim').allTextContents());
const mentioning = (...words) => words.map((word) => expect.stringContaining(word));

const HISTORY = [
  ['2026-01-10', 'Good morning! I work at Larkfield. Any tips?'],
  ['2026-02-11', "I'm allergic to peanuts."],
  ['2026-03-12', 'I visited Oslo yesterday.'],
  ['2026-04-13', 'Big news. I work at Tidewell now. Wish me luck!'],
].map(([at, content]) => ({ role: 'user', name: 'Maya', at, content }));

/** A history, a dispute, and two changes by an agent that wait for review. */
async function furnish(store) {
  const memory = store.subject('maya');
  await memory.add(HISTORY, { conversation: 'chat' });
  for (const day of [4, 5])
    await say(memory, `The audit is on ${day} March.`, { at: '2026-01-05', conversation: `audit-${day}` });
  const agent = store.subject('maya', { writer: 'agent' });
  await agent.correct(
    idOf(await memory.remember('Deploys happen on Tuesdays.')),
    'Deploys happen on Mondays.',
  );
  await agent.correct(idOf(await memory.remember('The office opens at nine.')), 'The office opens at ten.');
  return memory;
}

describe.skipIf(!hasBrowser)('the web page', () => {
  it('imports, searches, looks back, asks, corrects, exports and erases', async () => {
    const { url, store } = await testServer({ consolidate: true });
    const page = await openPage(url);
    await page.getByRole('link', { name: 'Import a chat history' }).click();
    const choose = (name, content) =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
    await choose('photo.bin', [0, 1, 2, 0, 255]);
    await page.getByRole('alert').getByText('photo.bin').waitFor();
    await choose('chat.json', JSON.stringify(HISTORY));
    await page.getByText('Added 4 messages').waitFor();

    await visit(page, 'Memories');
    await listed(page).toEqual(mentioning('Tidewell', 'Oslo', 'peanuts'));
    await page.getByLabel('As of').fill('2026-01-10');
    await listed(page).toEqual(mentioning('Larkfield'));
    await page.reload();
    await listed(page).toEqual(mentioning('Larkfield'));
    await page.getByRole('link', { name: 'Back to today' }).click();
    await page.getByRole('searchbox').fill('peanuts');
    await listed(page).toEqual(mentioning('peanuts'));
    await page.getByRole('combobox', { name: 'Kind' }).selectOption('Event');
    await page.getByText('Nothing matches').waitFor();

    await visit(page, 'Ask');
    await page.getByLabel('Question').fill('Where does Maya work?');
    await press(page, 'Ask');
    expect(await page.locator('.answer-text').textContent()).toContain('Tidewell');
    expect(await page.locator('blockquote').first().textContent()).toContain('I work at Tidewell');
    expect(await page.locator('.ranking').first().textContent()).toContain('same words');

    await page.locator('.rows .claim', { hasText: 'Tidewell' }).click();
    expect(await page.locator('mark').textContent()).toMatch(/^I work at Tidewell now\.?$/);
    await press(page, 'Correct');
    await page.getByLabel('What it should say').fill('Maya works at Tidewell Labs.');
    await page.getByLabel('Why').fill('Its full name.');
    await press(page.getByRole('dialog'), 'Correct');
    await eventually(() => page.locator('.strata li').allTextContents()).toEqual(
      mentioning('Its full name.', 'Tidewell', 'Larkfield'),
    );

    await press(page, 'Erase');
    await page.getByText(/becomes current again.*Larkfield/).waitFor();
    expect(await seriousViolations(page)).toEqual([]);
    expect(await claims(store.subject('default'))).toContain('Maya works at Tidewell Labs.');
    await press(page, 'Erase for good');
    await listed(page).toEqual(mentioning('Oslo', 'peanuts', 'Larkfield'));

    await visit(page, 'Status');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download JSONL')]);
    const exported = readFileSync(await download.path(), 'utf8');
    expect([exported.includes('Larkfield'), exported.includes('Tidewell')]).toEqual([true, false]);
  });

  it('decides held changes and disputes from the keyboard', async () => {
    const { url, store } = await testServer();
    const memory = await furnish(store);
    const page = await openPage(`${url}/#/maya/review`);
    const chosen = (text) => page.locator('.case[aria-current=true]', { hasText: text }).waitFor();
    await chosen(/Mondays.*Tuesdays/);
    await page.keyboard.press('j');
    await chosen(/at ten/);
    await page.keyboard.press('d');
    await chosen(/In dispute/);
    const kept = await page.locator('.case[aria-current=true] .claim').nth(1).textContent();
    await page.keyboard.press('2');
    await chosen(/Mondays/);
    await page.keyboard.press('e');
    await page.getByLabel('What it should say').fill('Deploys happen on Mondays only.');
    await press(page.getByRole('dialog'), 'Accept');
    await page.getByText('Nothing waits for you').waitFor();
    const decided = (await claims(memory)).filter((claim) => /Deploys|office|audit/.test(claim));
    expect(decided.sort()).toEqual(['Deploys happen on Mondays only.', kept, 'The office opens at nine.']);
  });

  it('confirms, resolves, reopens and retracts, and shows markup as text', async () => {
    const { url, store } = await testServer();
    const subject = '<b>a/b</b>';
    const text = '<img alt=banner> &amp;';
    const id = idOf(await store.subject(subject).remember(text));
    const page = await openPage(url);
    await listed(page).toEqual([text]);
    await page.locator('.rows .claim').click();
    await press(page, 'Confirm');
    await page.getByText('Confirmed.', { exact: true }).waitFor();
    for (const verb of ['Resolve', 'Reopen', 'Retract']) {
      await press(page, verb);
      await press(page.getByRole('dialog'), verb);
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
    const { items } = await store.subject(subject).history(id);
    expect(items.map(({ state }) => state)).toEqual(['retracted', 'active', 'resolved', 'active']);
    expect(await page.locator('main img').count()).toBe(0);
    await visit(page, 'Memories');
    await page.getByRole('combobox', { name: 'State' }).selectOption('Retracted');
    await page.getByRole('searchbox').fill('banner');
    await listed(page).toEqual([text]);
  });

  it('leads from its pictures to memories', async () => {
    const { url, store } = await testServer();
    await furnish(store);
    const page = await openPage(`${url}/#/maya/timeline?entity=Oslo`);
    await page.locator('.dot').click();
    await page.getByRole('heading', { name: /visited Oslo/ }).waitFor();
    await visit(page, 'Entities');
    await page.getByRole('link', { name: /^Maya/ }).click();
    await page.getByRole('link', { name: /^Maya .* Tidewell: / }).press('Enter');
    await page.getByRole('heading', { name: /works at Tidewell/ }).waitFor();
    await visit(page, 'Entities');
    await page.getByRole('link', { name: /^Larkfield.*past only/ }).click();
    await listed(page).toEqual(mentioning('Larkfield'));
  });

  it('asks for a key, keeps to its subjects, and says what it may not do', async () => {
    const { url, store, newKey } = await testServer({ requireKey: true });
    for (const name of ['acme:ben', 'acme:maya', 'other'])
      await store.subject(name).remember(`The badge says ${name}.`);
    const page = await openPage(url);
    await page.getByLabel('Key').fill('wrong');
    await press(page, 'Open');
    await page.getByText('unknown or revoked').waitFor();
    expect(await seriousViolations(page)).toEqual([]);
    await page.getByLabel('Key').fill((await newKey({ access: 'read', prefixes: ['acme:'] })).secret);
    await press(page, 'Open');
    await press(page, 'Subject acme:ben');
    await eventually(() => page.locator('.choices a').allTextContents()).toEqual(['acme:ben', 'acme:maya']);
    await page.getByRole('link', { name: 'acme:maya', exact: true }).click();
    await page.locator('.rows .claim', { hasText: 'acme:maya' }).click();
    await press(page, 'Confirm');
    await page.getByRole('alert').getByText('may only read').waitFor();
  });

  it('shows failed work with its model usage, and retries it', async () => {
    let reply = httpError(400, 'No good');
    const { url, store } = await testServer({}, { model: scriptedModel(() => reply) });
    await say(store.subject('default'), 'I live in Porto.');
    const page = await openPage(`${url}/#/default/status`);
    await page.getByText('1 message could not be read').waitFor();
    reply = { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };
    await press(page, 'Retry now');
    await page.getByText('Every message has been read.').waitFor();
    await page
      .getByRole('row', { name: /scripted/ })
      .first()
      .waitFor();
    expect(await seriousViolations(page)).toEqual([]);
  });

  it.each([
    { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
    { colorScheme: 'dark', viewport: { width: 360, height: 740 } },
  ])(
    'fits, and has no serious fault of accessibility, when $colorScheme at $viewport.width',
    async (options) => {
      const { url, store } = await testServer();
      const [{ id, evidence }] = (await (await furnish(store)).list({ entity: 'Tidewell' })).items;
      const page = await openPage(url, options);
      for (const [path, sign] of [
        ['memories', '.rows li'],
        [`messages/${evidence[0].episodeId}`, '.turn'],
        ['ask?q=Where does Maya work?', '.ranking'],
        [`memories/${id}`, 'mark'],
        ['review', '.case'],
        ['timeline', '.dot'],
        ['entities', '.tiles li'],
        ['entities/Maya', '.tie'],
        ['status', '.figures'],
      ]) {
        await page.goto(`${url}/#/maya/${path}`);
        await page.locator(sign).first().waitFor({ state: 'attached' });
        expect(await seriousViolations(page), path).toEqual([]);
        expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'), path).toBe(true);
      }
    },
  );

  it('loads under 200 KB of compressed script', async () => {
    const page = await openPage((await testServer()).url);
    await page.getByText('Nothing is remembered yet').waitFor();
    const sizes = await page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .filter(({ name }) => name.endsWith('.js'))
        .map(({ encodedBodySize }) => encodedBodySize),
    );
    expect(Math.min(...sizes)).toBeGreaterThan(0);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000);
  });
});

it('sediment ui serves the page for its subject, under a strict policy', async () => {
  const args = [MAIN, '--subject', 'a b', 'ui', '--no-open'];
  const server = spawn(process.execPath, args, { env: testCli().env });
  onTestFinished(() => server.kill());
  const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
  expect(url).toMatch(/#\/a%20b$/);
  const response = await fetch(url);
  expect(await response.text()).toContain('<title>Sediment</title>');
  expect(response.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
});
