import { stripVTControlCharacters } from 'node:util';
import { SedimentError } from '../memory/errors.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import { type Cli, EXIT } from './cli.js';
import { renderConsolidation } from './output/reports.js';

export function isIncomplete({ paused, failedBatches }: ConsolidationReport): boolean {
  return paused !== null || failedBatches.length > 0;
}

/** Prints a report's notices, and sets the exit code if work failed or paused. */
export function reportProblems(cli: Cli, report: ConsolidationReport): void {
  cli.notify(...report.notices);
  if (isIncomplete(report)) cli.exitCode = EXIT.incomplete;
}

/**
 * Consolidates after a successful write. A failure says that the text is stored, so that the user doesn't add it twice.
 */
export async function consolidateAfterWrite(cli: Cli, memory: SubjectMemory): Promise<void> {
  try {
    const report = await memory.consolidate(cli.longRunning);
    reportProblems(cli, report);
    if (report.episodes + report.applied + report.pending === 0 && !isIncomplete(report)) return;
    if (!cli.json) cli.print(report, renderConsolidation);
    else if (isIncomplete(report)) cli.notify(...renderConsolidation(report).map(stripVTControlCharacters));
  } catch (error) {
    if (!(error instanceof SedimentError)) throw error;
    cli.notify(`${error.message} The text is stored, and "sediment consolidate" carries on.`);
    cli.exitCode = error.code === 'aborted' ? EXIT.interrupted : EXIT.incomplete;
  }
}
