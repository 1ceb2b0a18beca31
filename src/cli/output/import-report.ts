import type { ImportReport } from '../../formats/schemas.js';
import { groupBy } from '../../memory/collections.js';
import { details, indent, oneLine, plural, style } from './terminal.js';

const NOTICES_SHOWN = 10;

export function renderImport({
  dryRun,
  added,
  removed,
  memories,
  skipped,
  reasons,
  files,
  expectedTokens,
}: ImportReport): string[] {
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
