import { stripVTControlCharacters } from 'node:util';
import { SedimentError } from '../memory/errors.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import type { SubjectMemory } from '../store/subject-memory.js';
import { type Cli, EXIT } from './cli.js';
import { renderConsolidation } from './output/reports.js';

export function isIncomplete({ paused, failedBatches }: ConsolidationReport): boolean {
  return paused !== null || failedBatches.length > 0;
}

/** Puts a report's notices on stderr, and work that failed or paused in the exit code. */
export function heed(cli: Cli, report: ConsolidationReport): void {
  cli.notify(...report.notices);
  if (isIncomplete(report)) cli.exitCode = EXIT.incomplete;
}

/** The write has succeeded and been printed. A failure now must not invite a repeat, which would store it twice. */
export async function consolidateAfterWrite(cli: Cli, memory: SubjectMemory): Promise<void> {
  try {
    const report = await memory.consolidate(cli.longRunning);
    heed(cli, report);
    if (report.episodes + report.applied + report.pending === 0 && !isIncomplete(report)) return;
    if (!cli.json) cli.print(report, renderConsolidation);
    else if (isIncomplete(report)) cli.notify(...renderConsolidation(report).map(stripVTControlCharacters));
  } catch (error) {
    if (!(error instanceof SedimentError)) throw error;
    cli.notify(`${error.message} The text is stored, and "sediment consolidate" carries on.`);
    cli.exitCode = error.code === 'aborted' ? EXIT.interrupted : EXIT.incomplete;
  }
}
