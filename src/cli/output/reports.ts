import type { ImportReport } from '../../formats/schemas.js';
import { groupBy } from '../../memory/collections.js';
import type { ConsolidationReport, FailedBatch } from '../../memory/reports/status.js';
import { details, indent, oneLine, plural, style } from './terminal.js';

const REASONS_SHOWN = 5;

export function renderConsolidation(report: ConsolidationReport): string[] {
  const { episodes, applied, duplicates, held, rejected, embedded, reasons, failedBatches, paused, pending } =
    report;
  const results = details(
    plural(applied, 'new memory', 'new memories'),
    duplicates > 0 && plural(duplicates, 'repeat'),
    held > 0 && `${held} held (see "sediment review")`,
    rejected > 0 && `${rejected} rejected`,
  );
  const lines: string[] = [];
  if (episodes + applied + duplicates + held + rejected > 0)
    lines.push(`Read ${plural(episodes, 'message')}: ${results}.`);
  else if (embedded > 0) lines.push(`Made ${plural(embedded, 'vector')}.`);
  else if (pending === 0 && !paused) lines.push('Nothing was waiting.');

  for (const { reason, count } of reasons.slice(0, REASONS_SHOWN))
    lines.push(`  ${style.dim(`${count} × ${oneLine(reason)}`)}`);
  lines.push(...failedBatches.map(renderFailedBatch));
  if (paused) lines.push(`${style.yellow('Paused:')} ${oneLine(paused.message)}`);
  if (pending > 0) {
    const remedy =
      paused || failedBatches.length > 0 ? ' Run "sediment consolidate --retry" to try again.' : '';
    lines.push(`${plural(pending, 'message')} not read yet, but stored and searchable.${remedy}`);
  }
  return lines;
}

export function renderFailedBatch({ episodes, attempts, parked, error }: FailedBatch): string {
  return `${style.red(parked ? 'Parked:' : 'Failed:')} ${plural(episodes, 'message')} after ${plural(attempts, 'attempt')}. ${oneLine(error)}`;
}

const NOTICES_SHOWN = 10;

export function renderImport(report: ImportReport): string[] {
  const { dryRun, added, removed, memories, skipped, reasons, files, expectedTokens } = report;
  const sources = [...groupBy(files, ({ format }) => format)].map(([format, { length }]) =>
    plural(length, `${format} file`),
  );
  const withMemories = memories > 0 ? `, with ${plural(memories, 'memory', 'memories')},` : '';
  const lines = [
    `${dryRun ? 'Would add' : 'Added'} ${plural(added, 'message')}${withMemories} from ${sources.join(', ')}.`,
  ];
  if (removed > 0)
    lines.push(
      `${dryRun ? 'Would remove' : 'Removed'} ${plural(removed, 'section')} of the earlier version.`,
    );
  if (skipped > 0) {
    const counts = Object.entries(reasons).sort(([, one], [, other]) => other - one);
    const why = details(...counts.map(([reason, count]) => `${count.toLocaleString('en')} ${reason}`));
    lines.push(...indent([style.dim(`Skipped ${skipped.toLocaleString('en')}: ${why}`)]));
  }
  if (expectedTokens)
    lines.push(`The model will read about ${plural(expectedTokens, 'token')} to consolidate them.`);
  return lines;
}

export function importNotices({ failed, problems, warnings, reasons }: ImportReport): string[] {
  return [
    ...firstOf(failed.map(({ file, message }) => `${file} failed. ${message}`)),
    ...firstOf(
      problems.map(({ file, where, message }) => `${file}, ${where}: skipped, as ${message}.`),
      reasons.damaged,
    ),
    ...firstOf(warnings.map(({ file, message }) => `${file}: ${message}`)),
  ];
}

function firstOf(notices: string[], total = notices.length): string[] {
  const shown = notices.slice(0, NOTICES_SHOWN).map((notice) => oneLine(notice));
  return total > shown.length ? [...shown, `… and ${total - shown.length} more (see --json).`] : shown;
}
