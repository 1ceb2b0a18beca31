import type { ConsolidationReport } from '../memory/status.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import type { Cli } from './cli.js';
import { EXIT } from './exit-codes.js';

/** Consolidates with progress and notices on stderr. Work that failed or paused shows in the exit code. */
export async function settle(
  cli: Cli,
  memory: SubjectMemory,
  options: { retry?: boolean } = {},
): Promise<ConsolidationReport> {
  const report = await memory.consolidate({ ...options, ...cli.longRunning });
  cli.notify(...report.notices);
  if (report.paused || report.failedBatches.length > 0) cli.exitCode = EXIT.incomplete;
  return report;
}
