import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PostgresServer } from '../../test/support/postgres-server.js';
import { median } from '../shared/report.js';
import { seededRandom } from '../shared/seeded-random.js';
import { type Attempt, isAcknowledged } from './journal.js';
import { type Outcome, Run } from './run.js';
import type { Writer } from './writer.js';

const random = seededRandom(1);

const TARGETS = ['add', 'consolidate', 'erase', 'remember', 'correct'] as const;

/** Until each writer has had so many more calls acknowledged. */
async function advance(writers: Writer[], calls: number): Promise<void> {
  const done = (attempts: Attempt[]): number => attempts.filter(isAcknowledged).length;
  await Promise.all(
    writers.map((writer) => {
      const goal = done(writer.attempts) + calls;
      return writer.until((attempts) => done(attempts) >= goal);
    }),
  );
}

/** Until a random moment of the writer's next such call, going by how long its earlier ones took. */
async function during(writer: Writer, action: Attempt['action']): Promise<void> {
  const times = (): number[] =>
    writer.attempts.flatMap((each) => (each.action === action && each.ending ? each.ending.ms : []));
  await writer.until(() => writer.doing === action && times().length > 0);
  await sleep(random() * median(times()));
}

const finish = (writers: Writer[]): Promise<unknown> => Promise.all(writers.map((writer) => writer.finish()));

/** Two writers at a time, each killed in the middle of a call and replaced. */
export function kills(database: string, count: number): Promise<Outcome> {
  const run = new Run(database);
  let aimed = 0;
  async function lane(): Promise<void> {
    while (aimed < count) {
      const target = TARGETS[aimed++ % TARGETS.length] as Attempt['action'];
      const writer = run.start();
      await during(writer, target);
      await writer.kill();
      run.note(writer.doing ?? 'between calls');
      await run.expireLeases();
    }
  }
  return run.play([], () => Promise.all([lane(), lane()]));
}

/** Each on a new database, which the next process must then be able to open and use. */
export async function killsWhileMigrating(create: () => Promise<string>, count: number): Promise<Outcome> {
  const total: Outcome = { struck: {}, acknowledged: 0, refused: {}, violations: [] };
  let longestMs = 0;
  // The first is spared, to time a migration.
  for (let round = 0; round <= count; round++) {
    const run = new Run(await create());
    const { acknowledged, violations } = await run.play([], async () => {
      const writer = run.start();
      await writer.until(([opening]) => (round === 0 ? opening?.ending : opening) !== undefined);
      await sleep(random() * longestMs);
      await writer.kill();
      longestMs = writer.attempts[0]?.ending?.ms ?? longestMs;
      const moment = writer.doing === 'open' ? 'open' : 'after opening';
      if (round > 0) total.struck[moment] = (total.struck[moment] ?? 0) + 1;
    });
    total.acknowledged += acknowledged;
    total.violations.push(...violations);
  }
  return total;
}

/** Eight processes start on an empty database together, and none rests until all have got through. None may see any error. */
export function crowd(database: string, calls: number): Promise<Outcome> {
  const run = new Run(database);
  return run.play([], async () => {
    const writers = Array.from({ length: 8 }, () => run.start());
    await advance(writers, calls);
    await finish(writers);
  });
}

/** A writer is frozen while it consolidates, loses its lease to another, and wakes. */
export function freezes(database: string, count: number): Promise<Outcome> {
  const run = new Run(database);
  return run.play([], async () => {
    const [sleeper, other] = [run.start(), run.start()];
    for (let round = 0; round < count; round++) {
      await during(sleeper, 'consolidate');
      sleeper.signal('SIGSTOP');
      const takeover = run.expireLeases().then(() => advance([other], 20));
      // Frozen inside a transaction, it holds the other up until it wakes.
      const overtaken = await Promise.race([takeover.then(() => true), sleep(1_500, false)]);
      run.note(overtaken ? 'overtaken' : 'waited for');
      sleeper.signal('SIGCONT');
      await takeover;
    }
    await finish([sleeper, other]);
  });
}

/** The disk at `folder` fills up under two writers, and is then freed. */
export function fullDisk(database: string, folder: string, count: number): Promise<Outcome> {
  const run = new Run(database);
  const ballast = join(folder, 'ballast');
  return run.play(['storage_full'], async () => {
    const writers = [run.start(), run.start()];
    await advance(writers, 10);
    for (let round = 0; round < count; round++) {
      const seen = writers.map(({ attempts }) => attempts.length);
      fill(ballast, statfsSync(folder));
      await Promise.race(
        writers.map((writer, index) =>
          writer.until(
            (attempts) =>
              attempts.slice(seen[index]).filter(({ ending }) => ending?.error?.code === 'storage_full')
                .length >= 3,
          ),
        ),
      );
      run.note('full');
      rmSync(ballast);
      await run.expireLeases();
      await advance(writers, 10);
    }
    await finish(writers);
  });
}

function fill(path: string, { bavail, bsize }: { bavail: number; bsize: number }): void {
  try {
    writeFileSync(path, Buffer.alloc(bavail * bsize));
  } catch (error) {
    // The writers took some of the room first.
    if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
  }
}

/** The server crashes under three writers, which must all carry on once it is back. */
export async function restarts(server: PostgresServer, count: number): Promise<Outcome> {
  const run = new Run(await server.createDatabase());
  return run.play(['storage_unavailable'], async () => {
    const writers = [run.start(), run.start(), run.start()];
    await advance(writers, 10);
    for (let round = 0; round < count; round++) {
      server.crash();
      run.note('crash');
      await server.start();
      await run.expireLeases();
      await advance(writers, 5 + Math.floor(random() * 10));
    }
    await finish(writers);
  });
}
