import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { handOver, type PostgresServer } from '../test/support/postgres-server.js';
import type { Outcome } from './faults/run.js';
import { crowd, freezes, fullDisk, kills, killsWhileMigrating, restarts } from './faults/scenarios.js';
import type { Benchmark } from './shared/benchmark.js';
import { ownPostgres, POSTGRES_FLAG } from './shared/postgres.js';
import { printTable, progress } from './shared/report.js';
import { scratchPath } from './shared/scratch.js';

type Scenarios = Record<string, () => Promise<Outcome | undefined>>;

/** Undefined where this user can't mount one. */
async function onSmallDisk(use: (folder: string) => Promise<Outcome>): Promise<Outcome | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'sediment-disk-'));
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', folder]).status === 0;
  try {
    return mounted ? await use(folder) : undefined;
  } finally {
    if (mounted) execFileSync('umount', ['-l', folder]);
    rmdirSync(folder);
  }
}

function onEither(create: () => Promise<string>, size: number): Scenarios {
  const tenth = Math.ceil(size / 10);
  return {
    kills: async () => kills(await create(), size - tenth),
    migration: () => killsWhileMigrating(create, tenth),
    crowd: async () => crowd(await create(), Math.ceil(size / 4)),
    freezes: async () => freezes(await create(), tenth),
  };
}

function onSqlite(size: number): Scenarios {
  return {
    ...onEither(async () => scratchPath('memory.db'), size),
    disk: () => onSmallDisk((folder) => fullDisk(join(folder, 'memory.db'), folder, Math.ceil(size / 40))),
  };
}

function onPostgres(server: PostgresServer, size: number): Scenarios {
  return {
    // First, because recovery syncs every database that the server has.
    restarts: () => restarts(server, Math.ceil(size / 20)),
    ...onEither(() => server.createDatabase(), size),
    disk: () =>
      onSmallDisk(async (folder) => {
        await server.execute(`create tablespace small location '${handOver(folder)}'`);
        return fullDisk(
          await server.createDatabase('tablespace small'),
          folder,
          Math.ceil(size / 40),
        ).finally(server.crash);
      }),
  };
}

const counts = (counted: Record<string, number>): string =>
  Object.entries(counted)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ');

const benchmark: Benchmark = {
  summary: 'Kills, freezes, crowds, crashes and a full disk, each followed by an audit of the store',
  flags: {
    kills: { value: 'N', help: 'On each database. The other scenarios grow with it. (200)' },
    database: { value: 'NAME', help: 'Only sqlite, or only postgres' },
    only: { value: 'NAMES', help: 'Some of kills, migration, crowd, freezes, restarts, disk' },
    ...POSTGRES_FLAG,
  },
  async run(settings) {
    const size = settings.number('kills', 200);
    const outcomes: ({ database: string; scenario: string } & Outcome)[] = [];
    for (const database of settings.text('database')?.split(',') ?? ['sqlite', 'postgres']) {
      const scenarios =
        database === 'sqlite' ? onSqlite(size) : onPostgres(await ownPostgres(settings), size);
      for (const [scenario, play] of Object.entries(scenarios)) {
        if (settings.text('only')?.split(',').includes(scenario) === false) continue;
        progress(`${scenario} on ${database}`);
        const outcome = await play();
        if (!outcome) progress('Skipped: it needs the right to mount a tmpfs.');
        else outcomes.push({ database, scenario, ...outcome });
        if (outcome) progress(`${counts(outcome.struck)}: ${outcome.violations.length} violations`);
        for (const violation of outcome?.violations.slice(0, 10) ?? []) progress(`VIOLATION ${violation}`);
      }
    }
    printTable(
      'Faults, and what the audit found',
      outcomes.map((row) => ({
        ...row,
        struck: counts(row.struck),
        refused: counts(row.refused),
        violations: row.violations.length,
      })),
    );
    if (outcomes.some(({ violations }) => violations.length > 0)) process.exitCode = 1;
    return outcomes;
  },
};

export default benchmark;
