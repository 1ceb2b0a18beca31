import { chromium } from 'playwright-core';
import { type Message, openStore } from '../src/index.js';
import { CHROMIUM } from '../test/support/chromium.js';
import { Server } from './load/processes.js';
import type { Benchmark } from './shared/benchmark.js';
import { median, printTable, progress, timed } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

const SYLLABLES = ['ka', 'lo', 'mir', 'ten', 'su', 'ra', 'vin', 'do', 'bel', 'ni'];
const VERBS = ['visited', 'love', 'own', 'met'];
const SPEAKERS = 20;
const RUNS = 3;

function nameOf(number: number): string {
  const name = [...String(number).padStart(3, '0')].map((digit) => SYLLABLES[Number(digit)]).join('');
  return name.replace(/^./, (first) => first.toUpperCase());
}

/** Made-up statements that each yield a memory of their own, one every two hours up to now. */
function statements(size: number): Message[] {
  return Array.from({ length: size }, (_, index) => ({
    role: 'user',
    name: nameOf(index % SPEAKERS),
    content: `I ${VERBS[Math.floor(index / SPEAKERS) % VERBS.length]} ${nameOf(index + SPEAKERS)}.`,
    at: new Date(Date.now() - (size - index) * 7_200_000),
  }));
}

/** Each view's address, and what shows that it has loaded. */
const VIEWS = {
  memories: ['memories', '.row'],
  search: [`memories?q=${nameOf(42)}`, '.row'],
  'as of a year ago': [
    `memories?asOf=${new Date(Date.now() - 365 * 86_400_000).toISOString().slice(0, 10)}`,
    '.notice',
  ],
  'a filter that nothing passes': ['memories?fading=fresh&kind=rule', '.empty'],
  'dormant only': ['memories?fading=dormant', '[aria-label=Results]'],
  timeline: ['timeline', '.dot'],
  entities: ['entities', '.tiles li'],
  'one entity': [`entities/${nameOf(1)}`, '.dot'],
  review: ['review', '.empty, .case'],
  status: ['status', '.figures'],
} as const;

/** A script for the page. Playwright's own waiting looks too seldom to time anything. */
function untilShown(selector: string): string {
  return `new Promise((resolve) => setInterval(() => document.querySelector(${JSON.stringify(selector)}) && resolve(), 10))`;
}

export default {
  summary: 'How long each view of the web page takes to show, with few memories and with many',
  flags: {
    size: { value: 'N', help: 'Statements in the large subject (10000)' },
    database: { value: 'FILE', help: 'Keep the store here, and reuse it' },
  },
  async run(settings) {
    const sizes = [100, settings.number('size', 10_000)];
    const database = settings.text('database') ?? scratchPath('web.db');
    const store = await openStore({ database, embedder: false });
    const columns = new Map<number, string>();
    for (const size of sizes) {
      progress(`loading ${size} statements`);
      const memory = store.subject(String(size));
      const wanted = statements(size).slice((await memory.status()).episodes);
      while (wanted.length > 0) await memory.add(wanted.splice(0, 1_000));
      await memory.consolidate();
      columns.set(size, `${(await memory.status()).memories} memories, ms`);
    }
    await store.close();

    // The server inherits this.
    process.env.SEDIMENT_EMBEDDER = 'false';
    const server = await Server.start(database);
    const browser = await chromium.launch({ executablePath: CHROMIUM });
    const page = await browser.newPage();
    const rows = [];
    for (const [view, [path, selector]] of Object.entries(VIEWS)) {
      const row: Record<string, string | number> = { view };
      for (const [size, column] of columns) {
        const times = [];
        for (let run = 0; run < RUNS; run++) {
          await page.goto('about:blank');
          times.push(
            await timed(async () => {
              await page.goto(`${server.url}/#/${size}/${path}`);
              await page.evaluate(untilShown(selector));
            }),
          );
        }
        row[column] = median(times);
      }
      rows.push(row);
    }
    await browser.close();
    await server.stop();
    printTable(`From opening the address to seeing the view, median of ${RUNS}`, rows);
    return rows;
  },
} satisfies Benchmark;
