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

  lines.push(
    ...indent(
      reasons.slice(0, REASONS_SHOWN).map(({ reason, count }) => style.dim(`${count} × ${oneLine(reason)}`)),
    ),
  );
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
