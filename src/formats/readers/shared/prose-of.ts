import { cleanText } from '../../../memory/text/clean-text.js';

/** Markdown's lines, each in its place, but empty where they are code, a comment, or text that is never stored. */
export function proseOf(lines: string[]): string[] {
  return cleaned(withoutCode(lines));
}

function withoutCode(lines: string[]): string[] {
  let closes: ((line: string) => boolean) | undefined;
  return lines.map((untrimmed) => {
    const line = untrimmed.trimEnd();
    const start = line.trimStart();
    const fence = /^(?:`{3,}(?!.*`)|~{3,})/.exec(start)?.[0];
    if (closes) closes = closes(start) ? undefined : closes;
    else if (fence) closes = (later) => later.startsWith(fence) && /^[`~]+$/.test(later);
    else if (!start.startsWith('<!--')) return line;
    else if (start.includes('-->')) return start.slice(start.indexOf('-->') + 3).trimStart();
    else closes = (later) => later.includes('-->');
    return '';
  });
}

/** A private span may cover several sections, so the note is cleaned whole, before it is split. */
function cleaned(lines: string[]): string[] {
  // The full stop keeps the opening blank lines from being trimmed.
  const kept = cleanText(['.', ...lines].join('\n'))
    .split('\n')
    .slice(1);
  const placed: string[] = [];
  for (const [index, line] of kept.entries()) {
    const original = line === '' ? -1 : lines.indexOf(line, placed.length);
    const leavesRoom = lines.length - original >= kept.length - index;
    while (leavesRoom && placed.length < original) placed.push('');
    placed.push(line);
  }
  return placed;
}
