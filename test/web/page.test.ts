import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { claudeCodeTranscript } from '../../bench/coding/claude-code-transcript.js';
import { Bookmarks } from '../../src/integrations/hooks/bookmarks.js';
import { capture } from '../../src/integrations/hooks/capture.js';
import { revokeKey } from '../../src/ledger/access.js';
import { internalsOf } from '../../src/store/open-store.js';
import { seriousViolations } from '../support/browser.js';
import { hasBrowser } from '../support/chromium.js';
import { MAIN, testCli } from '../support/cli.js';
import { fails, turn } from '../support/coding-sessions.js';
import { scratchFolder } from '../support/databases.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { modelFails, testSite } from '../support/site.js';
import { claims, say } from '../support/stores.js';

const { newSubject, openPage } = testSite({
  profile: { employer: 'Where the user works', home: 'The town where the user lives' },
});
const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const idOf = ({ results }) => results[0].affected[0].memoryId;
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const press = (scope, name) => button(scope, name).click();
const visit = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();
const sees = (scope, text) => scope.getByText(text).first().waitFor();
const rows = (page) => page.locator('section .rows .claim');
const listed = (page) => eventually(() => rows(page).allTextContents());
const mentioning = (...words) => words.map((word) => expect.stringContaining(word));
const choose = (page, name, option) => page.getByRole('combobox', { name }).selectOption(option);
const find = async (memory, search) => (await memory.list({ search, all: true })).items[0];
const upload = (page, files) =>
  page.locator('input[type=file]').setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(content),
    })),
  );

async function submit(page, verb) {
  await press(page.getByRole('dialog'), verb);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

const NOTHING = { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };
const HISTORY = [
  ['2026-01-10', 'Good morning! I work at Larkfield. Any tips?'],
  ['2026-02-11', "I'm allergic to peanuts."],
  ['2026-03-12', 'I visited Oslo yesterday.'],
  ['2026-04-13', 'Big news. I work at Tidewell now. Wish me luck!'],
].map(([at, content]) => ({ role: 'user', name: 'Maya', at, content }));

async function withHistory() {
  const subject = newSubject();
  await subject.memory.add(HISTORY, { conversation: 'chat' });
  await subject.memory.consolidate();
  return subject;
}

async function addDispute({ memory }, days) {
  for (const day of days)
    await say(memory, `The audit is on ${day} March.`, { at: '2026-01-05', conversation: `audit-${day}` });
}

/** Two changes by an agent that wait for review. */
async function addProposals({ memory, as }) {
  for (const [stated, proposed] of [
    ['Deploys happen on Tuesdays.', 'Deploys happen on Mondays.'],
    ['The office opens at nine.', 'The office opens at ten.'],
  ])
    await as({ writer: 'agent' }).correct(idOf(await memory.remember(stated)), proposed);
}

async function addSession({ store, subject }) {
  const todos = [{ content: 'Add a test for refunds', status: 'pending' }];
  const steps = [{ edit: '/ferry/src/fares.ts' }, { todos }, fails('npm test'), 'Fares round up now.'];
  const transcript = claudeCodeTranscript(
    { branch: 'fares', turns: [turn('Fix the rounding of fares', ...steps)] },
    { id: 'one', cwd: '/ferry', startMs: Date.now() - 3_600_000 },
  );
  const folder = scratchFolder();
  const mark = { transcript: join(folder, 'one.jsonl'), subject, scope: 'ferry', folder: '/ferry' };
  writeFileSync(mark.transcript, transcript);
  const bookmarks = new Bookmarks(join(folder, 'bookmarks'));
  await capture(store, bookmarks, bookmarks.mark(mark), expect.unreachable);
}

/** More than a page of memories, all but three of them about lockers. */
async function withMany() {
  const subject = newSubject();
  for (let number = 1; number <= 56; number++)
    await subject.memory.remember(`${number > 3 ? 'Locker' : 'Shelf'} L${number}x holds item ${number}.`);
  return subject;
}

describe.skipIf(!hasBrowser)('the web page', () => {
  describe('finding', () => {
    it('imports, looks back, asks, exports and erases', async () => {
      const { memory, open } = newSubject();
      const page = await open();
      await page.getByRole('link', { name: 'Import a chat history' }).click();
      await upload(page, { 'chat.json': JSON.stringify(HISTORY) });
      await sees(page, 'Added 4 messages');
      await memory.consolidate();

      await visit(page, 'Memories');
      await listed(page).toEqual(mentioning('Tidewell', 'Oslo', 'peanuts'));
      await page.getByLabel('As of').fill('2026-01-10');
      await listed(page).toEqual(mentioning('Larkfield'));
      await page.reload();
      await listed(page).toEqual(mentioning('Larkfield'));

      await visit(page, 'Ask');
      await page.getByLabel('Question').fill('Where does Maya work?');
      await press(page, 'Ask');
      expect(await page.locator('.ranking').first().textContent()).toContain('same words');

      await page.locator('.rows .claim', { hasText: 'Tidewell' }).click();
      expect(await page.locator('mark').textContent()).toMatch(/^I work at Tidewell now\.?$/);
      await press(page, 'Erase');
      await sees(page, /becomes current again.*Larkfield/);
      expect(await seriousViolations(page)).toEqual([]);
      await submit(page, 'Erase for good');

      await visit(page, 'Status');
      const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download JSONL')]);
      const exported = readFileSync(await download.path(), 'utf8');
      expect([exported.includes('Larkfield'), exported.includes('Tidewell')]).toEqual([true, false]);
    });

    it('shows nothing that came after the date, even with the past', async () => {
      const page = await (await withHistory()).open('memories?asOf=2026-02-20&state=all');
      await listed(page).toEqual(mentioning('peanuts', 'Larkfield'));
    });

    it('counts real matches, finds more with the past, and takes part of a name', async () => {
      const { memory, open } = await withHistory();
      await memory.retract(idOf(await memory.remember('Maya is allergic to dust.')));
      const page = await open();
      await page.getByRole('searchbox').fill('allergies');
      await listed(page).toEqual(mentioning('peanuts'));
      await sees(page, '1 match');
      await choose(page, 'State', 'Past too');
      await listed(page).toEqual(mentioning('dust', 'peanuts'));
      await sees(page, '2 matches');

      await page.getByRole('searchbox').fill('luck');
      await sees(page, 'Nothing matches');
      await sees(page.locator('.related'), 'Tidewell');
      await page.getByRole('link', { name: 'clear the search' }).click();
      await page.getByLabel('Entity').fill('tide');
      await sees(page, '1 memory about Tidewell');
    });

    it("filters the timeline by the speaker's own days", async () => {
      const { memory, open } = newSubject();
      await say(memory, 'I visited Oslo today.', { at: '2026-04-11T08:00+09:00' });
      await say(memory, 'I visited Lima today.', { at: '2026-04-12T08:00+09:00' });
      await say(memory, 'I visited Quito today.', { at: '2026-04-10T22:00-08:00' });
      const page = await open('timeline?from=2026-04-11&to=2026-04-11');
      await listed(page).toEqual(mentioning('Oslo'));
    });

    it.skipIf(modelFails)('answers with citations, afresh each time, and as of a date', async () => {
      const { memory, open } = await withHistory();
      const page = await open('ask?q=Where does Maya work?');
      const answer = () => eventually(() => page.locator('.answer-text').textContent());
      await answer().toContain('Tidewell');
      await sees(page.locator('blockquote'), 'I work at Tidewell');
      await memory.correct((await find(memory, 'Tidewell')).id, 'I work at Brightmoor.');
      await press(page, 'Ask');
      await answer().toContain('Brightmoor');
      await page.getByLabel('As of').fill('2026-02-01');
      await press(page, 'Ask');
      await answer().toContain('Larkfield');
    });

    it('leads from its pictures to memories', async () => {
      const page = await (await withHistory()).open('timeline?entity=Osl');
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

    it('lists the latest changes first, without erased words', async () => {
      const { memory, open } = await withHistory();
      await memory.erase({ memoryId: (await find(memory, 'Oslo')).id });
      await memory.retract((await find(memory, 'peanuts')).id);
      const page = await open('changes');
      await sees(page, 'Replaced');
      expect((await page.locator('.row').allTextContents()).slice(0, 2)).toEqual([
        expect.stringMatching(/^Retracted.*peanuts/),
        expect.stringMatching(/^ErasedIts words have been erased/),
      ]);
    });

    it('shows the profile, and leads from a value to its memory', async () => {
      const page = await (await withHistory()).open('profile');
      await eventually(() => page.locator('.profile .row').allTextContents()).toEqual([
        expect.stringMatching(/^EmployerTidewell.*I work at Tidewell now/),
        'HomeNot known',
      ]);
      await page.getByRole('link', { name: 'Its memory' }).click();
      await page.getByRole('heading', { name: /works at Tidewell/ }).waitFor();
    });

    it('adds, replaces, shows and erases a document', async () => {
      const { memory, open } = newSubject();
      const page = await open('documents');
      const give = (label, name, text) =>
        page.getByLabel(label).setInputFiles({ name, mimeType: 'text/markdown', buffer: Buffer.from(text) });
      await give('Add a document', 'travel.md', '# Hotels\n\nA hotel may cost 90 euros.');
      await give('New version', 'second.md', '# Hotels\n\nA hotel may cost 120 euros.');
      await sees(page, 'Removed 1 of the earlier version');
      await page.getByRole('link', { name: 'travel.md' }).click();
      await eventually(() => page.locator('.conversation').allTextContents()).toEqual(
        mentioning('120 euros'),
      );
      await page.goBack();
      await press(page, 'Erase');
      await submit(page, 'Erase for good');
      await sees(page, 'No documents yet');
      await press(page, 'OK');
      await eventually(async () => (await memory.documents()).items).toEqual([]);
    });

    it('shows where each session stopped', async () => {
      const subject = newSubject();
      await addSession(subject);
      const page = await subject.open('sessions');
      expect(await page.locator('.session').textContent()).toMatch(
        /ferry · on fares.*rounding of fares.*Fares round up now.*test for refunds.*npm test.*src\/fares\.ts/s,
      );
    });
  });

  describe('tidying', () => {
    it('keeps its filter and place, and erases all that match with one confirmation', async () => {
      const { memory, open } = await withMany();
      const page = await open('memories?q=locker');
      await sees(page, '53 matches');
      await press(page, 'Show more');
      const row = page.getByRole('link', { name: /L5x/ });
      await row.scrollIntoViewIfNeeded();
      const place = await page.evaluate('scrollY');
      await row.click();
      await sees(page, 'Where it came from');
      await page.goBack();
      await eventually(() => page.evaluate('scrollY')).toBe(place);

      await row.click();
      await press(page, 'Erase');
      await submit(page, 'Erase for good');
      await eventually(() => rows(page).count()).toBe(52);
      expect(page.url()).toContain('q=locker');
      await eventually(() => page.evaluate('scrollY')).toBeGreaterThan(place - 200);

      await page.getByRole('searchbox').fill('lockers');
      await eventually(() => button(page, 'Show more').count()).toBe(1);
      await page.getByLabel('Select all').click();
      await sees(page, '52 selected');
      await press(page, 'Erase');
      await submit(page, 'Erase for good');
      await press(page, 'OK');
      await eventually(() => claims(memory)).toEqual(mentioning('Shelf', 'Shelf', 'Shelf'));
    });

    it('selects by keyboard and by range, and retracts, moves and confirms', async () => {
      const { memory, open } = await withHistory();
      const page = await open();
      await listed(page).toHaveLength(3);
      for (const key of 'jxjxr') await page.keyboard.press(key);
      await sees(page.getByRole('dialog'), 'Retract 2 memories');
      await sees(page, /becomes current again.*Larkfield/);
      await submit(page, 'Retract');
      await listed(page).toEqual(mentioning('peanuts'));
      await press(page, 'OK');
      await listed(page).toEqual(mentioning('peanuts', 'Larkfield'));

      await page.getByLabel(/^Select: .*peanuts/).click();
      await page.getByLabel(/^Select: .*Larkfield/).click({ modifiers: ['Shift'] });
      await press(page, 'Move');
      await page.getByLabel('To the scope').fill('home');
      await submit(page, 'Move');
      await page.getByLabel('Select all').click();
      await press(page, 'Confirm');
      await submit(page, 'Confirm');
      await press(page, 'OK');
      await eventually(
        async () => (await memory.list({ onlyScope: 'home', vitality: 'fresh' })).items,
      ).toEqual(
        Array(2).fill(expect.objectContaining({ lastConfirmedAt: expect.not.stringMatching(/^2026-0[12]/) })),
      );
    });

    it('undoes a decision, and carries out one that is left alone', async () => {
      const { memory, open } = await withHistory();
      const page = await open();
      await page.clock.install();
      const erase = async (name) => {
        await page.getByLabel(new RegExp(`^Select: .*${name}`)).click();
        await press(page, 'Erase');
        await submit(page, 'Erase for good');
        await sees(page, new RegExp(`Erased “.*${name}`));
      };
      await erase('peanuts');
      await listed(page).toEqual(mentioning('Tidewell', 'Oslo'));
      await page.keyboard.press('u');
      await listed(page).toEqual(mentioning('Tidewell', 'Oslo', 'peanuts'));
      await erase('Oslo');
      await page.clock.runFor(10_000);
      await eventually(() => claims(memory)).toEqual(mentioning('Tidewell', 'peanuts'));
    });

    it('offers to erase the messages that echo a memory', async () => {
      const { memory, open } = newSubject();
      await memory.add(
        [
          { role: 'user', content: "I'm allergic to peanuts." },
          { role: 'assistant', content: 'Noted: you are allergic to peanuts.' },
        ],
        { conversation: 'chat' },
      );
      await memory.consolidate();
      const page = await open(`memories/${(await find(memory, 'peanuts')).id}`);
      await press(page, 'Erase');
      await sees(page.getByRole('dialog'), 'Noted: you are allergic');
      await page.getByLabel('Also erase the retelling').check();
      await submit(page, 'Erase for good');
      await press(page, 'OK');
      await eventually(async () => (await memory.recall('peanuts')).hits).toEqual([]);
    });
  });

  describe('repairing', () => {
    it('corrects a memory, after a first try is undone, and keeps the way to its first quote', async () => {
      const { memory, open } = await withHistory();
      const page = await open(`memories/${(await find(memory, 'Tidewell')).id}`);
      async function correct(text) {
        await press(page, 'Correct');
        await sees(page, /something else, this becomes current again.*Larkfield/);
        await page.getByLabel('What it should say').fill(text);
        await page.getByLabel('Why').fill('Misheard.');
        await submit(page, 'Correct');
        await page.getByRole('heading', { name: text }).waitFor();
      }
      await correct('I like green tea.');
      await press(page, 'Undo');
      await correct('I work at Brightmoor.');
      await press(page, 'OK');
      await eventually(() => page.locator('.strata li').allTextContents()).toEqual(
        mentioning('Misheard.', 'Tidewell', 'Larkfield'),
      );
      await page.locator('.strata li', { hasText: 'Tidewell' }).getByRole('link').click();
      await sees(page, 'Wish me luck!');
    });

    it('takes back a wrong replacement', async () => {
      const { memory, open } = await withHistory();
      await say(memory, 'I work at Brightmoor now.', { name: 'Maya', at: '2026-05-01' });
      const page = await open(`memories/${(await find(memory, 'Brightmoor')).id}`);
      await press(page.locator('.strata li', { hasText: 'Larkfield' }), 'Both are true');
      await press(page, 'OK');
      await eventually(() => claims(memory, { search: 'works' })).toEqual(
        mentioning('Brightmoor', 'Larkfield'),
      );
    });

    it('confirms, resolves, reopens and retracts, and shows markup as text', async () => {
      const { memory, open } = newSubject('<b>a/b</b>');
      const text = '<img alt=banner> &amp;';
      const id = idOf(await memory.remember(text));
      const page = await open();
      await listed(page).toEqual([text]);
      await rows(page).click();
      await press(page, 'Confirm');
      await sees(page, `Confirmed “${text}”`);
      for (const verb of ['Resolve', 'Reopen', 'Retract']) {
        await press(page, verb);
        await submit(page, verb);
        await press(page, 'OK');
      }
      await eventually(async () => (await memory.history(id)).items.map(({ state }) => state)).toEqual([
        'retracted',
        'active',
        'resolved',
        'active',
      ]);
      expect(await page.locator('#app img[alt=banner]').count()).toBe(0);
    });

    it('merges and unmerges names', async () => {
      const { memory, open } = await withHistory();
      const aliases = () => eventually(async () => (await memory.entity('Tidewell')).aliases);
      const page = await open('entities/Tidewell');
      await press(page, 'Merge another name');
      await page.getByLabel('Its other name').fill('Oslo');
      await sees(page, 'Oslo and its 1 memory will count as Tidewell');
      await submit(page, 'Merge');
      await listed(page).toEqual(mentioning('Tidewell', 'Oslo'));
      await press(page, 'Unmerge Oslo');
      await aliases().toEqual([]);
      await sees(page, 'no longer stands for');
      await press(page, 'Undo');
      await aliases().toEqual(['Oslo']);
    });

    it('adds in the name of a speaker, says that a secret was removed, and undoes that', async () => {
      const { memory, open } = await withHistory();
      const page = await open();
      const add = async (text, speaker = '') => {
        await press(page, 'Add a memory');
        await page.getByLabel('What should be remembered?').fill(text);
        await page.getByLabel('Who “I” is').fill(speaker);
        await submit(page, 'Remember');
      };
      await add('I live in Porto.', 'Ben');
      await sees(page, 'Remembered “Ben lives in Porto.”');
      await add('The wifi password is hunter2secret');
      await sees(page, 'a secret was removed');
      await press(page, 'Undo');
      await sees(page, 'Undone.');
      expect(await claims(memory)).toEqual(mentioning('Porto', 'Tidewell', 'Oslo', 'peanuts'));
    });

    it('previews a rereading before it makes the changes', async () => {
      const { url, store } = await testServer({}, { model: scriptedModel(() => NOTHING) });
      const memory = store.subject('default');
      const plain = await withHistory();
      const chunks = [];
      await plain.memory.export(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
      await memory.import({ name: 'export.jsonl', data: Buffer.concat(chunks) });
      const page = await openPage(`${url}/#/default/status`);
      await press(page, 'Preview what would change');
      await sees(page.locator('.row', { hasText: 'Retire' }), 'peanuts');
      expect(await claims(memory)).toHaveLength(3);
      await press(page, 'Make these changes for good');
      await sees(page, /again retired \d/);
      expect(await claims(memory, { search: 'peanuts' })).toEqual([]);
      expect(await page.locator('main').textContent()).not.toContain('Invalid input');
    });
  });

  describe('reviewing', () => {
    it('decides held changes and disputes from the keyboard', async () => {
      const subject = newSubject();
      await addDispute(subject, [4, 5]);
      await addProposals(subject);
      const page = await subject.open('review');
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
      await submit(page, 'Accept');
      await sees(page, 'Nothing waits for you');
      await press(page, 'OK');
      await eventually(async () => (await claims(subject.memory)).sort()).toEqual([
        'Deploys happen on Mondays only.',
        kept,
        'The office opens at nine.',
      ]);
    });

    it('decides one thing on a double click, and can take it back', async () => {
      const subject = newSubject();
      await addProposals(subject);
      const page = await subject.open('review');
      await button(page, 'Discard').first().dblclick({ delay: 60 });
      await sees(page, /Discarded “Deploys/);
      expect(await page.locator('.case').count()).toBe(1);
      await press(page, 'Undo');
      await eventually(() => page.locator('.case').count()).toBe(2);
      expect((await subject.memory.candidates()).items).toHaveLength(2);
    });

    it('leads from a questioned memory to the change that waits', async () => {
      const subject = newSubject();
      await addProposals(subject);
      const page = await subject.open();
      await page
        .locator('.row', { hasText: /Tuesdays.*questioned/ })
        .getByRole('link')
        .click();
      await page.getByRole('link', { name: 'Review it' }).click();
      await sees(page.locator('.case'), 'Mondays');
    });

    it('ends a dispute of three by keeping all', async () => {
      const subject = newSubject();
      await addDispute(subject, [4, 5, 6]);
      const page = await subject.open('review');
      await press(page, 'Keep all');
      await press(page, 'OK');
      await eventually(() => claims(subject.memory, { disputed: false })).toHaveLength(3);
    });

    it('offers to reread a proposal whose memory has changed, and names what failed', async () => {
      const subject = newSubject();
      await addProposals(subject);
      const page = await subject.open('review');
      const card = page.locator('.case', { hasText: 'Mondays' });
      await press(card, 'Accept');
      await subject.memory.correct((await find(subject.memory, 'Tuesdays')).id, 'Deploys happen on Fridays.');
      await press(page, 'OK');
      await sees(page.getByRole('alert'), /Mondays.*changed by someone else/);
      await button(card, 'Reread').waitFor();
      expect(await page.locator('.case [role=alert]').count()).toBe(0);
    });
  });

  describe('in trouble', () => {
    it('speaks of no flag, field path or id', async () => {
      const { memory, open, address } = await withHistory();
      const { id } = await find(memory, 'Tidewell');
      const page = await open(`memories/${id}`);
      const alert = () => eventually(() => page.getByRole('alert').locator('p').last().textContent());
      await press(page, 'Correct');
      await page.getByLabel('What it should say').fill('  ');
      await press(page.getByRole('dialog'), 'Correct');
      await alert().toBe('The text must not be empty.');
      await memory.correct(id, 'I work at Tidewell Labs.');
      await page.getByLabel('What it should say').fill('I work at Tidewell Ltd.');
      await press(page.getByRole('dialog'), 'Correct');
      await alert().toBe('It was changed by someone else meanwhile. Look at it again first.');

      await page.goto(address('messages/e_0000000000000000'));
      await sees(page, 'There is no such message');
      await visit(page, 'Status');
      await page.getByText('Options').click();
      await page.getByLabel('Time zone').fill('Lisbon');
      await upload(page, { 'chat.json': '[]' });
      await alert().toMatch(/^The time zone must be a zone such as/);
      await page.getByLabel('Time zone').clear();
      await upload(page, { 'note.txt': 'The spare key is under the blue pot.' });
      await alert().toMatch(/plain text\.$/);
      await press(page, 'Keep it as a document');
      await sees(page, 'Added 1 section');
    });

    it('imports or names every file, whenever it comes and wherever the person goes', async () => {
      const page = await newSubject().open('status');
      let release = () => {};
      const released = new Promise((resolve) => {
        release = resolve;
      });
      await page.route('**/import?*', (route) => released.then(() => route.continue()));
      await upload(page, { 'photo.bin': [0, 1, 2, 0, 255], 'page.html': '<!doctype html>' });
      await upload(page, { 'chat.json': JSON.stringify(HISTORY) });
      await visit(page, 'Ask');
      await sees(page, 'What would you like to know?');
      release();
      await eventually(() => page.getByRole('alert').allTextContents()).toEqual(
        mentioning('photo.bin', 'page.html'),
      );
      await visit(page, 'Status');
      await eventually(() => page.locator('.uploads li').allTextContents()).toEqual(
        mentioning('binary data', 'a web page', 'Added 4 messages'),
      );
    });

    it.each([
      { cause: 'a wrong key', failure: httpError(401, 'Wrong key'), says: /paused.*Check its key/ },
      { cause: 'a bad reply', failure: httpError(400, 'No good'), says: '1 message could not be read' },
    ])('says why work waits after $cause, and retries it', async ({ failure, says }) => {
      let reply = failure;
      const { url, store } = await testServer({}, { model: scriptedModel(() => reply) });
      const memory = store.subject('default');
      await memory.add('I live in Porto.');
      const page = await openPage(`${url}/#/default/status`);
      await sees(page, 'No language model has been called');
      await memory.consolidate();
      await sees(page, says);
      await sees(page.getByRole('table'), 'scripted');
      expect(await page.getByRole('progressbar').count()).toBe(0);
      reply = NOTHING;
      await press(page, 'Retry now');
      await sees(page, 'Every message has been read.');
      expect(await page.getByText('paused').count()).toBe(0);
    });

    it('says that the budget is spent, and shows what it recalls in place of an answer', async () => {
      const options = { model: scriptedModel(() => NOTHING), budget: { tokensPerDay: 1 } };
      const { url, store } = await testServer({}, options);
      await say(store.subject('default'), 'I live in Porto.');
      const page = await openPage(url);
      await page.getByRole('link', { name: 'Reading has paused' }).click();
      await sees(page, /budget .* is spent.*midnight/);
      await page.goto(`${url}/#/default/ask?q=Do I live in Porto?`);
      await sees(page.getByRole('alert'), 'budget');
      await sees(page.locator('.row'), 'Porto');
    });
  });

  describe('access', () => {
    it("opens the key's own subject, offers only what it may do, and says when it is revoked", async () => {
      const { url, store, newKey } = await testServer({ requireKey: true });
      for (const name of ['acme:ben', 'acme:maya', 'other'])
        await store.subject(name).remember(`The badge says ${name}.`);
      const page = await openPage(url);
      const enter = async (secret) => {
        await page.getByLabel('Key').fill(secret);
        await press(page, 'Open');
      };
      await enter('wrong');
      await sees(page, 'unknown or revoked');
      expect(await seriousViolations(page)).toEqual([]);
      const own = await newKey({ subjects: ['noor'] });
      await enter(own.secret);
      await button(page, 'Subject noor').waitFor();
      await button(page, 'Add a memory').waitFor();

      await revokeKey(internalsOf(store), own.id);
      await visit(page, 'Entities');
      await sees(page, 'Your key has been revoked');
      await enter((await newKey({ access: 'read', prefixes: ['acme:'] })).secret);
      await press(page, 'Subject acme:ben');
      await eventually(() => page.locator('.choices a').allTextContents()).toEqual(['acme:ben', 'acme:maya']);
      await page.getByRole('link', { name: 'acme:maya', exact: true }).click();
      await listed(page).toEqual(mentioning('acme:maya'));
      const controls = () =>
        page.locator('main :is(button, [type=checkbox], [type=file]):visible').allTextContents();
      expect(await controls()).toEqual([]);
      await rows(page).click();
      await sees(page, 'Where it came from');
      expect(await controls()).toEqual([]);
      await visit(page, 'Status');
      await sees(page, 'Every message has been read.');
      expect(await controls()).toEqual(['Download JSONL', 'Download Markdown']);
    });

    it('takes a name with a stray space for the subject itself', async () => {
      const [{ subject }, other] = [await withHistory(), newSubject()];
      const page = await other.open();
      await press(page, `Subject ${other.subject}`);
      await page.getByLabel('A subject, known or new').fill(`${subject} `);
      await submit(page, 'Open');
      await listed(page).toHaveLength(3);
    });
  });

  it.each([
    { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
    { colorScheme: 'dark', viewport: { width: 360, height: 740 } },
  ])(
    'fits, and has no serious fault of accessibility, when $colorScheme at $viewport.width',
    async (options) => {
      const subject = await withHistory();
      await addDispute(subject, [4, 5]);
      await addProposals(subject);
      await addSession(subject);
      await subject.memory.import({ name: 'keys.md', data: 'The spare key is blue.' }, { document: 'keys' });
      await subject.memory.consolidate();
      const { id, evidence } = await find(subject.memory, 'Tidewell');
      const page = await subject.open('memories', options);
      async function check(what) {
        expect(await seriousViolations(page), what).toEqual([]);
        expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'), what).toBe(true);
      }
      const first = page.getByLabel(/^Select: /).first();
      await first.click();
      await press(page, 'Confirm');
      await first.click();
      await check('a selection, and news');
      for (const [path, sign] of [
        [`messages/${evidence[0].episodeId}`, '.turn'],
        ['ask?q=Where does Maya work?', '.ranking'],
        [`memories/${id}`, 'mark'],
        ['review', '.case'],
        ['changes', '.row'],
        ['profile', '.row'],
        ['timeline', '.dot'],
        ['entities', '.tiles li'],
        ['entities/Maya', '.edge'],
        ['documents', '.document'],
        ['sessions', '.session'],
        ['status', '.figures'],
      ]) {
        await page.goto(subject.address(path));
        await page.locator(sign).first().waitFor({ state: 'attached' });
        await check(path);
      }
    },
  );

  it('loads under 200 KB of compressed script', async () => {
    const page = await newSubject().open();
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
