import { type Chat, messagesOf } from './data/chat.js';
import { loadLocomo } from './data/locomo.js';
import { Server } from './load/processes.js';
import type { Benchmark } from './shared/benchmark.js';
import { ownPostgres, POSTGRES_FLAG } from './shared/postgres.js';
import { median, percentile, printTable, progress, timed } from './shared/report.js';

/** The builds take turns, so that a change in the machine's speed reaches both. */
const ROUNDS = 3;

export default {
  summary: 'Reads a second from one server on PostgreSQL, beside another build',
  flags: {
    against: { value: 'DIR', help: 'Another checkout, built, to measure in the same run' },
    clients: { value: 'N', help: 'Each waits for its reply, and then sends the next request (50)' },
    size: { value: 'N', help: 'Messages in each of ten subjects (200)' },
    seconds: { value: 'N', help: 'How long each build is measured (24)' },
    ...POSTGRES_FLAG,
  },
  async run(settings) {
    const chats = loadLocomo(settings.data());
    const postgres = await ownPostgres(settings);
    const clients = settings.number('clients', 50);
    const roundMs = (settings.number('seconds', 24) * 1_000) / ROUNDS;
    const against = settings.text('against');

    const builds = [];
    for (const folder of against ? [undefined, against] : [undefined]) {
      const name = folder ?? 'this one';
      progress(`Filling the store of ${name}`);
      const server = await Server.start(await postgres.createDatabase(), folder);
      await fill(server, chats, settings.number('size', 200));
      const read = reader(server, chats);
      await crowd(read, clients, roundMs / 2);
      builds.push({ name, server, read, times: [] as number[][], ms: 0, cpuSeconds: 0 });
    }

    for (let round = 1; round <= ROUNDS; round++) {
      progress(`Round ${round} of ${ROUNDS}`);
      for (const build of builds) {
        const before = await build.server.metric('process_cpu_seconds_total');
        build.ms += await timed(async () => build.times.push(await crowd(build.read, clients, roundMs)));
        build.cpuSeconds += (await build.server.metric('process_cpu_seconds_total')) - before;
      }
    }
    await Promise.all(builds.map(({ server }) => server.stop()));

    const rates = builds.map(({ times, ms }) => (times.flat().length * 1_000) / ms);
    const rows = builds.map(({ name, times, cpuSeconds }, index) => ({
      build: name,
      'reads a second': rates[index],
      'p50, ms': median(times.flat()),
      'p99, ms': percentile(times.flat(), 0.99),
      "server's CPU for a read, ms": (cpuSeconds * 1_000) / times.flat().length,
      ...(against && { times: (rates[index] as number) / (rates[1] as number) }),
    }));
    printTable(`recall, from ${clients} clients`, rows);
    return rows;
  },
} satisfies Benchmark;

async function fill(server: Server, chats: Chat[], size: number): Promise<void> {
  for (const chat of chats) {
    const messages = messagesOf(chat).slice(0, size);
    await server.post(`${chat.id}/messages`, JSON.stringify({ messages, conversation: 'chat' }));
    await server.post(`${chat.id}/consolidate`);
  }
}

/** Asks each subject its own questions in turn. A number makes each query new, so that no cache can answer it. */
function reader(server: Server, chats: Chat[]): () => Promise<unknown> {
  let count = 0;
  return () => {
    const { id, questions } = chats[++count % chats.length] as Chat;
    const question = questions[Math.floor(count / chats.length) % questions.length];
    return server.post(`${id}/recall`, JSON.stringify({ query: `${question?.text} (${count})` }));
  };
}

/** Gives the time of each read. */
async function crowd(read: () => Promise<unknown>, clients: number, ms: number): Promise<number[]> {
  const until = performance.now() + ms;
  const times: number[] = [];
  await Promise.all(
    Array.from({ length: clients }, async () => {
      while (performance.now() < until) times.push(await timed(read));
    }),
  );
  return times;
}
