import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../src/http/client/index.js';
import { openStore } from '../src/index.js';
import { overload } from './load/overload.js';
import { Running, Server } from './load/processes.js';
import { Traffic } from './load/traffic.js';
import type { Benchmark } from './shared/benchmark.js';
import { ownPostgres, POSTGRES_FLAG } from './shared/postgres.js';
import { median, percentile, printTable, progress } from './shared/report.js';
import { seededRandom } from './shared/seeded-random.js';

async function inspect(database: string, written: Map<string, number>) {
  const store = await openStore({ database });
  const figures = { miscountedSubjects: 0, messages: 0, stillPending: 0 };
  for (const [subject, count] of written) {
    const { episodes, pendingEpisodes } = await store.subject(subject).status();
    if (episodes !== count) figures.miscountedSubjects += 1;
    figures.messages += episodes;
    figures.stillPending += pendingEpisodes;
  }
  const { ok } = await store.doctor({ models: false });
  await store.close();
  return { ...figures, doctor: ok ? 'ok' : 'failed' };
}

export default {
  summary: 'Two servers and two workers on PostgreSQL, under clients that mix reads and writes',
  flags: {
    clients: { value: 'N', help: 'Each waits for its reply, and then sends the next request (50)' },
    seconds: { value: 'N', help: 'How long (300)' },
    samples: { value: 'N', help: 'How many times memory is measured (10)' },
    burst: { value: 'N', help: 'Requests sent to one server at once, at the end (2000)' },
    ...POSTGRES_FLAG,
  },
  async run(settings) {
    const seconds = settings.number('seconds', 300);
    const database = await (await ownPostgres(settings)).createDatabase();
    const servers = await Promise.all([Server.start(database), Server.start(database)]);
    const workers = [1, 2].map(() => new Running(database, ['worker']));
    const processes = {
      'server 1': servers[0],
      'server 2': servers[1],
      'worker 1': workers[0],
      'worker 2': workers[1],
    } as Record<string, Running>;
    const remotes = servers.map(({ url }) => connect({ url, retries: 0 }));
    const traffic = new Traffic();
    const start = performance.now();
    const clients = Array.from({ length: settings.number('clients', 50) }, (_, index) =>
      traffic.run(remotes, seededRandom((index + 1) * 7_919), start + seconds * 1_000),
    );
    const samples = settings.number('samples', 10);
    const resident = [];
    for (let sample = 1; sample <= samples; sample++) {
      await sleep(start + (seconds * 1_000 * sample) / samples - performance.now());
      const row: Record<string, number> = {
        second: Math.round((performance.now() - start) / 1_000),
        requests: [...traffic.times.values()].reduce((sum, { length }) => sum + length, 0),
        messages: [...traffic.written.values()].reduce((sum, count) => sum + count, 0),
      };
      for (const [name, running] of Object.entries(processes))
        row[name] = Math.round(await running.residentMb());
      resident.push(row);
      progress(JSON.stringify(row));
    }
    // The first half is left out, since models load and caches fill in it.
    const [middle, last] = [resident[Math.ceil(samples / 2) - 1], resident.at(-1)];
    const growth = Object.fromEntries(
      Object.keys(processes).map((name) => [name, Number(last?.[name]) / Number(middle?.[name])]),
    );
    await Promise.all(clients);
    const elapsed = (performance.now() - start) / 1_000;
    const calls = [...traffic.times, ['all', [...traffic.times.values()].flat()] as const].map(
      ([call, times]) => ({
        call,
        'a second': times.length / elapsed,
        'p50, ms': median(times),
        'p99, ms': percentile(times, 0.99),
      }),
    );
    const burst = await overload(servers[0].url, settings.number('burst', 2_000));
    const exitCodes = await Promise.all(Object.values(processes).map((running) => running.stop()));
    const { errors, tags } = traffic;
    const stored = await inspect(database, traffic.written);

    printTable('Requests', calls);
    printTable('Resident memory, MB', resident);
    printTable('Resident memory at the end, against halfway', [growth]);
    printTable('Soundness', [
      {
        errors: JSON.stringify(errors),
        ownTags: tags.own,
        foreignTags: tags.foreign,
        ...stored,
        exitCodes: exitCodes.join(),
      },
    ]);
    printTable('Replies to a burst, by status', [burst]);
    const refusesCleanly = Object.keys(burst).every((status) => ['200', '429', '503'].includes(status));
    const faults = Object.keys(errors).length + tags.foreign + stored.miscountedSubjects;
    if (faults > 0 || tags.own === 0 || stored.doctor !== 'ok' || !refusesCleanly) process.exitCode = 1;
    return { calls, resident, growth, errors, tags, stored, burst, exitCodes };
  },
} satisfies Benchmark;
