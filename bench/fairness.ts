import { execFileSync } from 'node:child_process';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Chat, messagesOf } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import { commandOf, Server } from './load/processes.js';
import type { Benchmark } from './shared/benchmark.js';
import { ownPostgres, POSTGRES_FLAG } from './shared/postgres.js';
import { median, percentile, printTable, progress, timed } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';
import { pick, seededRandom } from './shared/seeded-random.js';

/** Reads are sent by the clock and not on each reply, so a stall counts for every read that it delays. */
const READ_EVERY_MS = 30;
const WARM_UP_READS = 200;
const DONE = Symbol('done');
const LOOP_DELAY = 'nodejs_eventloop_lag_max_seconds';

/** Something that a busy tenant does. It is repeated until `--seconds` are over, or it gives `DONE`. */
type Action = (round: number) => Promise<unknown>;

export default {
  summary: "One subject's reads, and the server's event loop, while another tenant does something heavy",
  flags: {
    size: { value: 'N', help: 'Messages that are imported, restored and erased (1500)' },
    seconds: { value: 'N', help: 'The least time for each action (4)' },
    only: { value: 'WORDS', help: 'Only the actions whose names hold one of these, such as "restore,logs"' },
    'on-postgres': { help: 'Use PostgreSQL, and not SQLite' },
    ...POSTGRES_FLAG,
  },
  async run(settings) {
    const chats = loadLocomo(settings.data());
    const onPostgres = settings.isOn('on-postgres');
    const database = onPostgres
      ? await (await ownPostgres(settings)).createDatabase()
      : scratchPath('fair.db');
    const leastMs = settings.number('seconds', 4) * 1_000;
    const only = settings.text('only')?.split(',') ?? [''];

    const server = await Server.start(database);
    const read = await quietSubject(server, chats[0] as Chat);
    const actions = heavyActions(server, database, chats, settings.number('size', 1_500));
    const idle = await watch(server, read, () => sleep(2 * leastMs));
    const results = [{ name: 'idle', ...idle }];
    for (const [name, prepare] of Object.entries(actions)) {
      if (!only.some((word) => name.includes(word))) continue;
      progress(name);
      const action = await prepare();
      const repeat = async () => {
        const until = performance.now() + leastMs;
        for (let round = 0; performance.now() < until; round++) if ((await action(round)) === DONE) return;
      };
      results.push({ name, ...(await watch(server, read, repeat)) });
    }
    await server.stop();

    const rows = results.map(({ name, times, failed, blockMs }) => ({
      'the other tenant': name,
      reads: times.length,
      failed,
      'p50, ms': median(times),
      'p99, ms': percentile(times, 0.99),
      'p99 / idle p99': percentile(times, 0.99) / percentile(idle.times, 0.99),
      'longest block, ms': blockMs,
      'block / idle p50': blockMs / median(idle.times),
    }));
    printTable(`A quiet subject's recall, on ${onPostgres ? 'PostgreSQL' : 'SQLite'}`, rows);
    if (rows.some(({ failed }) => failed > 0)) process.exitCode = 1;
    return rows;
  },
} satisfies Benchmark;

/** Fills a subject, and gives a function that recalls its next question. */
async function quietSubject(server: Server, chat: Chat): Promise<() => Promise<unknown>> {
  await server.post('quiet/messages', JSON.stringify({ messages: messagesOf(chat), conversation: 'chat' }));
  await server.post('quiet/consolidate');
  let count = 0;
  const read = () => {
    const question = chat.questions[++count % chat.questions.length];
    return server.post('quiet/recall', JSON.stringify({ query: question?.text }));
  };
  while (count < WARM_UP_READS) await read();
  return read;
}

/** Reads while `work` runs. Node samples its event loop every 10 ms, which is the least block that it reports. */
async function watch(server: Server, read: () => Promise<unknown>, work: () => Promise<unknown>) {
  await server.metric(LOOP_DELAY);
  const reads: Promise<number | undefined>[] = [];
  const timer = setInterval(() => reads.push(timed(read).catch(() => undefined)), READ_EVERY_MS);
  await work().finally(() => clearInterval(timer));
  const times = (await Promise.all(reads)).filter((ms) => ms !== undefined);
  return { times, failed: reads.length - times.length, blockMs: (await server.metric(LOOP_DELAY)) * 1_000 };
}

/** Each entry prepares, unmeasured, what its action needs. */
function heavyActions(
  server: Server,
  database: string,
  chats: Chat[],
  size: number,
): Record<string, () => Promise<Action>> {
  const messages = chats.flatMap(messagesOf).slice(-size);
  const history = Buffer.from(messages.map(({ id: _id, ...message }) => JSON.stringify(message)).join('\n'));
  const adding = (...texts: string[]) =>
    Buffer.from(JSON.stringify({ messages: texts.map((content) => ({ role: 'user', content })) }));

  let exported: Promise<Buffer> | undefined;
  function anExport(): Promise<Buffer> {
    exported ??= (async () => {
      await server.post('source/import', history);
      await server.post('source/consolidate');
      const file = Buffer.from(await (await fetch(`${server.url}/v1/subjects/source/export`)).arrayBuffer());
      progress(`The export has ${(file.length / 1e6).toFixed(1)} MB`);
      return file;
    })();
    return exported;
  }

  return {
    imports: async () => (round) => server.post(`import${round}/import`, history),
    consolidates: async () => () => anExport().then(() => DONE),
    async restores() {
      const file = await anExport();
      return (round) => server.post(`restore${round}/import`, file);
    },
    async erases() {
      const file = await anExport();
      const subjects = ['erase0', 'erase1', 'erase2'];
      for (const subject of subjects) await server.post(`${subject}/import`, file);
      return async (round) => {
        const subject = subjects[round];
        return subject ? server.post(`${subject}/erase`, '{"everything":true}') : DONE;
      };
    },
    async 'holds 16 slow uploads'() {
      const args = [commandOf(), '--db', database, '--json', 'keys', 'create', '--prefix', 'slow'];
      const { secret } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
      const ask = () => server.post('quiet/ask', '{"question":"What happened in May?"}');
      await ask();
      return async () => {
        const options = { method: 'POST', headers: { authorization: `Bearer ${secret}` } };
        const uploads = Array.from({ length: 16 }, (_, index) =>
          // They end by being cut off.
          request(`${server.url}/v1/subjects/slow${index}/import`, options).on('error', () => {}),
        );
        for (const upload of uploads) upload.write('{');
        await sleep(2_000);
        await ask();
        for (const upload of uploads) upload.destroy();
      };
    },
    async 'adds fifteen 1 MB logs'() {
      const body = adding(...Array.from({ length: 15 }, (_, index) => logOf(index + 1)));
      return (round) => server.post(`logs${round}/messages`, body);
    },
    async 'consolidates a 60 KB message'() {
      const body = adding(factsOf(60_000));
      return async (round) => {
        await server.post(`facts${round}/messages`, body);
        await server.post(`facts${round}/consolidate`);
      };
    },
    async 'recalls from a 1 MB paste'() {
      await server.post('paste/messages', adding(logOf(99)));
      await server.post('paste/consolidate');
      return () => server.post('paste/recall', '{"query":"Which billing request timed out?"}');
    },
  };
}

/** Just under a million characters, the most that a message may have. */
function logOf(seed: number): string {
  const random = seededRandom(seed * 7_919);
  const number = (below: number) => Math.floor(random() * below);
  return linesOf(990_000, (line) => {
    const level = pick(['INFO', 'INFO', 'WARN', 'ERROR'], random);
    const service = pick(['billing', 'search', 'gateway', 'mailer'], random);
    const outcome = pick(['completed', 'retried', 'timed out', 'was refused'], random);
    const time = new Date(Date.UTC(2026, 2, seed) + line * 250).toISOString();
    return `${time} ${level} ${service} request ${number(2 ** 32).toString(16)} ${outcome} after ${number(900)} ms\n`;
  });
}

function factsOf(characters: number): string {
  const random = seededRandom(7_919);
  const name = () =>
    `${pick(['Al', 'Ber', 'Cor', 'Dal', 'El', 'Fen'], random)}${pick(['a', 'i', 'o', 'u'], random)}${pick(['na', 'ra', 'mo', 'lin', 'vik'], random)}`;
  return linesOf(characters, () => {
    const relation = pick(['cousin', 'colleague', 'neighbour', 'friend'], random);
    return `My ${relation} ${name()} ${pick(['lives in', 'works at', 'studied in'], random)} ${name()}. `;
  });
}

function linesOf(characters: number, line: (index: number) => string): string {
  let text = '';
  for (let index = 0; text.length < characters; index++) text += line(index);
  return text;
}
