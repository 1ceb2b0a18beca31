import { SedimentError } from '../../memory/errors.js';

const CHECK_MS = 50;
const MAX_TOTAL_MS = 10_000;

/**
 * Rejects once the process has been idle for `maxIdleMs`, as when it waits for a lock or a server. Time spent computing
 * counts only towards `MAX_TOTAL_MS`, so that a busy machine still gets a result. The work is not cancelled.
 */
export function withIdleTimeout<Result>(maxIdleMs: number, work: () => Promise<Result>): Promise<Result> {
  const start = performance.eventLoopUtilization();
  return new Promise((resolve, reject) => {
    const watch = setInterval(() => {
      const { idle, active } = performance.eventLoopUtilization(start);
      if (idle > maxIdleMs || idle + active > MAX_TOTAL_MS)
        reject(new SedimentError('unavailable', 'Gave up waiting, so as not to hold up the agent.'));
    }, CHECK_MS).unref();
    work()
      .then(resolve, reject)
      .finally(() => clearInterval(watch));
  });
}
