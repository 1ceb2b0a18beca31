import { SedimentError } from '../../memory/errors.js';

const CHECK_MS = 50;
const LONGEST_MS = 10_000;

/**
 * Gives up on work that has spent `patienceMs` waiting, as on a lock or a server. Time spent computing doesn't count,
 * up to a limit, so that a busy machine still gets its answer. The work itself goes on until the process ends.
 */
export function impatiently<Result>(patienceMs: number, work: () => Promise<Result>): Promise<Result> {
  const start = performance.eventLoopUtilization();
  return new Promise((resolve, reject) => {
    const watch = setInterval(() => {
      const { idle, active } = performance.eventLoopUtilization(start);
      if (idle > patienceMs || idle + active > LONGEST_MS)
        reject(new SedimentError('unavailable', 'Gave up waiting, so as not to hold up the agent.'));
    }, CHECK_MS).unref();
    work()
      .then(resolve, reject)
      .finally(() => clearInterval(watch));
  });
}
